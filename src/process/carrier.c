#include "process/carrier.h"

#include "base/memory.h"
#include "base/signal_mask.h"
#include "base/valgrind.h"
#include "process/image/real.h"
#include "process/image/thread_locals.h"
#include "process/life.h"

#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <asm/prctl.h>
#endif

enum {
    /* What the sleeping thread keeps of its stack. */
    SLEEPERS_BYTES = 8 << 10,
    /* For our own frames, and those of signals. */
    SPARE_STACK_BYTES = 128 << 10,
    /* The C library's, which it lets nobody block. The other, for setuid(), must be answered. */
    CANCEL_SIGNAL = __SIGRTMIN,
};

const struct carrier *carrier_entered;

/* The thread pointer that it has taken the place of. */
static void *main_pointer;

static bool may_write_pointer;
static long (*system_call)(long number, ...);

static void set_up(void)
{
    system_call = REAL(syscall);
    may_write_pointer = thread_pointer_may_move() && !RUNNING_ON_VALGRIND;
}

static void await_flag(atomic_int *flag)
{
    while (!*flag)
        system_call(SYS_futex, flag, FUTEX_WAIT_PRIVATE, false, NULL, NULL, 0);
}

static void raise_flag(atomic_int *flag)
{
    *flag = true;
    system_call(SYS_futex, flag, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void describe_self(struct carrier *carrier)
{
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;

    thread_locals_start(carrier->image);
    REAL(pthread_getattr_np)(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    carrier->stack = (struct stack){bottom, size, GUARD_PROTECTION};
    carrier->thread_pointer = __builtin_thread_pointer();
    carrier->id = (pid_t)system_call(SYS_gettid);
}

/* Between the two flags it must use nothing of its thread's: no heap, and no lazy binding. */
static void *sleep_until_released(struct carrier *carrier)
{
    const uint64_t blocked = ~(UINT64_C(1) << CANCEL_SIGNAL);

    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
    raise_flag(&carrier->is_ready);
    await_flag(&carrier->is_released);
    on_simulation_thread = false;

    void *result = carrier->result;
    free(carrier);
    return result;
}

static void *carry(void *value)
{
    struct carrier *carrier = value;
    char *top = (char *)__builtin_frame_address(0) - SLEEPERS_BYTES;

    describe_self(carrier);
    carrier->stack.size = (size_t)(top - carrier->stack.bottom) & -(size_t)CACHE_LINE;
    return sleep_until_released(carrier);
}

/* The cores that attributes name are the simulated host's, and the kernel must not see them. */
static void adapt(pthread_attr_t *adapted, const pthread_attr_t *given)
{
    void *stack = NULL;
    size_t size = 0;
    size_t guard = 0;
    int detachment = 0;

    pthread_attr_init(adapted);
    given = given ? given : adapted;
    pthread_attr_getdetachstate(given, &detachment);
    pthread_attr_setdetachstate(adapted, detachment);
    pthread_attr_getguardsize(given, &guard);
    pthread_attr_setguardsize(adapted, guard);
    pthread_attr_getstack(given, &stack, &size);
    /* The C library keeps the top of a stack that it is given, and else NULL. */
    if ((uintptr_t)stack + size != 0) {
        pthread_attr_setstack(adapted, stack, size);
        return;
    }
    pthread_attr_getstacksize(given, &size);
    pthread_attr_setstacksize(adapted, size + SPARE_STACK_BYTES);
}

int carrier_create(struct carrier **made, const pthread_attr_t *attributes)
{
    struct carrier *carrier = allocate_zeroed(1, sizeof *carrier);
    pthread_attr_t adapted;

    if (!system_call)
        set_up();
    carrier->image = image_here();
    adapt(&adapted, attributes);
    signal_mask_block_new_thread(&adapted);

    int error = REAL(pthread_create)(&carrier->handle, &adapted, carry, carrier);
    pthread_attr_destroy(&adapted);
    if (error)
        free(carrier);
    else
        *made = carrier;
    return error;
}

void carrier_await_ready(struct carrier *carrier)
{
    await_flag(&carrier->is_ready);
    (void)VALGRIND_STACK_REGISTER(carrier->stack.bottom,
                                  carrier->stack.bottom + carrier->stack.size);
}

void carrier_release(struct carrier *carrier, void *result)
{
    carrier->result = result;
    raise_flag(&carrier->is_released);
}

static OPAQUE UNSANITIZED void move_to(void *pointer)
{
#if defined(__x86_64__)
    if (may_write_pointer)
        thread_pointer_move(pointer);
    else
        system_call(SYS_arch_prctl, ARCH_SET_FS, pointer);
#else
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
#endif
}

static OPAQUE void note_simulation_thread(void)
{
    on_simulation_thread = true;
}

OPAQUE void carrier_enter(const struct carrier *carrier)
{
    carrier_entered = carrier;
    main_pointer = __builtin_thread_pointer();
    move_to(carrier->thread_pointer);
    note_simulation_thread();
}

OPAQUE void carrier_leave(void)
{
    carrier_entered = NULL;
    move_to(main_pointer);
}

OPAQUE void carrier_step_out(void)
{
    if (carrier_entered && __builtin_thread_pointer() == carrier_entered->thread_pointer)
        move_to(main_pointer);
}

OPAQUE void carrier_step_in(void)
{
    if (carrier_entered)
        move_to(carrier_entered->thread_pointer);
}
