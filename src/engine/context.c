/* The fortified longjmp refuses to jump between stacks. No other file may have this exemption. */
#undef _FORTIFY_SOURCE

#include "engine/context.h"

#include "base/memory.h"
#include "base/signal_mask.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <fenv.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Present when the program or our library is built with AddressSanitizer. */
__attribute__((weak, visibility("default"))) void
__sanitizer_start_switch_fiber(void **state, const void *bottom, size_t size);
__attribute__((weak, visibility("default"))) void
__sanitizer_finish_switch_fiber(void *state, const void **left_bottom, size_t *left_size);

struct registers context_of_engine;
uint64_t context_default_float_modes;
bool context_is_posing;

static struct {
    ucontext_t full;
    const void *stack_bottom;
    size_t stack_size;
    void *sanitizer_state;
    fenv_t float_modes;
} engine;

static void (*entry_being_begun)(void);

/* The C library's: AddressSanitizer's own warns, and forgets what it knows of the stack. */
static __typeof__(swapcontext) *swap_contexts;

/* What context_capture() wants of the context that it borrows. */
static struct {
    ucontext_t *registers;
    size_t depth;
} wanted;

/* The signal mask goes with a rank's data, not with its stack, so no switch may move it. */
static void keep_mask(ucontext_t *resumed)
{
    signal_mask_change(SIG_BLOCK, NULL, &resumed->uc_sigmask);
}

#ifdef REGISTERS_USE_SETJMP
void registers_switch(struct registers *saved, struct registers *resumed)
{
    if (_setjmp(saved->buffer) == 0)
        _longjmp(resumed->buffer, 1);
}

void registers_begin(struct registers *saved, ucontext_t *made)
{
    keep_mask(made);
    if (_setjmp(saved->buffer) == 0)
        setcontext(made);
}
#endif

static bool is_sanitized(void)
{
    return UNLIKELY(__sanitizer_start_switch_fiber != NULL);
}

static void arrive(void *sanitizer_state)
{
    if (is_sanitized())
        __sanitizer_finish_switch_fiber(sanitizer_state, &engine.stack_bottom, &engine.stack_size);
}

static void swap_keeping_mask(ucontext_t *saved, ucontext_t *resumed)
{
    keep_mask(resumed);
    swap_contexts(saved, resumed);
}

static void trampoline(void)
{
    arrive(NULL);
    entry_being_begun();
}

void context_continue_slowly(struct context *context)
{
    if (is_sanitized())
        __sanitizer_start_switch_fiber(&engine.sanitizer_state, context->stack.bottom,
                                       context->stack.size);
    swap_keeping_mask(&engine.full, context->full);
    if (is_sanitized())
        __sanitizer_finish_switch_fiber(engine.sanitizer_state, NULL, NULL);
}

/* On its own, as the compiler must assume that getcontext returns twice. */
static void capture(ucontext_t *full)
{
    getcontext(full);
}

void context_begin(struct context *context, void (*entry)(void))
{
    /* getcontext makes a system call, so one capture serves every context that needs no more. */
    static ucontext_t shared;
    ucontext_t *full = &shared;

    if (!entry_being_begun) {
        swap_contexts = (__typeof__(swapcontext) *)dlsym(RTLD_NEXT, "swapcontext");
        feclearexcept(FE_ALL_EXCEPT);
        capture(&shared);
        fegetenv(&engine.float_modes);
        context_default_float_modes = registers_float_modes();
    }
    if (settings.switch_with_swapcontext || is_sanitized()) {
        full = context->full = allocate(1, sizeof *full);
        capture(full);
    }
    full->uc_stack = (stack_t){.ss_sp = context->stack.bottom, .ss_size = context->stack.size};
    full->uc_link = NULL;
    makecontext(full, trampoline, 0);
    entry_being_begun = entry;
    if (context->full)
        context_continue_slowly(context);
    else
        registers_begin(&context_of_engine, full);
}

/* A full context can only go back to the engine. */
static void leave(struct context *context, struct registers *resumed, void **sanitizer_state)
{
    fenv_t own_modes;

    fegetenv(&own_modes);
    fesetenv(&engine.float_modes);
    if (is_sanitized())
        __sanitizer_start_switch_fiber(sanitizer_state, engine.stack_bottom, engine.stack_size);
    if (context->full)
        swap_keeping_mask(context->full, &engine.full);
    else
        registers_switch(&context->registers, resumed);
    arrive(context->sanitizer_state);
    fesetenv(&own_modes);
}

static ALWAYS_INLINE void switch_with_modes(struct context *context, struct registers *resumed)
{
    uint64_t modes = registers_float_modes();

    if (modes == context_default_float_modes) {
        registers_switch(&context->registers, resumed);
        return;
    }
#ifndef REGISTERS_USE_SETJMP
    /* One underflow is enough for a program to come here at each switch. */
    if (registers_share_x87_modes(modes, context_default_float_modes)) {
        uint32_t own = registers_set_sse_modes((uint32_t)context_default_float_modes);

        registers_switch(&context->registers, resumed);
        registers_set_sse_modes(own);
        return;
    }
#endif
    leave(context, resumed, &context->sanitizer_state);
}

void context_leave_slowly(struct context *context)
{
    if (context->full)
        leave(context, &context_of_engine, &context->sanitizer_state);
    else
        switch_with_modes(context, &context_of_engine);
}

void context_leave_for_host(struct context *context)
{
    switch_with_modes(context, &context_of_engine);
}

void context_host(struct context *context, struct registers *host)
{
    registers_switch(host, &context->registers);
}

void context_leave_host(struct context *context, struct registers *host)
{
    switch_with_modes(context, host);
    if (UNLIKELY(context_is_posing))
        context_pose(context);
}

/* The frame that the registers describe stays alive until the context is continued for real. */
COLD void context_pose(struct context *context)
{
    while (context_is_posing) {
        getcontext(wanted.registers);
        wanted.depth =
            context->stack.bottom + context->stack.size - (const char *)__builtin_frame_address(0);
        context_leave_slowly(context);
    }
}

size_t context_capture(struct context *context, ucontext_t *registers)
{
    wanted.registers = registers;
    context_is_posing = true;
    context_continue(context);
    context_is_posing = false;
    return wanted.depth;
}

void context_leave_for_good(struct context *context)
{
    if (context->full || registers_float_modes() != context_default_float_modes)
        leave(context, &context_of_engine, NULL);
    else
        registers_switch(&context->registers, &context_of_engine);
    abort();
}

static struct {
    void (*work)(void *argument);
    void *argument;
} errand;

static void run_errand(void)
{
    const void *left_bottom = NULL;
    size_t left_size = 0;

    if (is_sanitized())
        __sanitizer_finish_switch_fiber(NULL, &left_bottom, &left_size);
    errand.work(errand.argument);
    if (is_sanitized())
        __sanitizer_start_switch_fiber(NULL, left_bottom, left_size);
}

void context_call_with_room(void (*work)(void *argument), void *argument)
{
    enum {
        ROOM = 4 << 20
    };
    static ucontext_t caller, callee;
    static void *room;
    void *sanitizer_state = NULL;

    if (!room)
        room = reserve_zeroed(1, ROOM);
    errand.work = work;
    errand.argument = argument;
    capture(&callee);
    callee.uc_stack = (stack_t){.ss_sp = room, .ss_size = ROOM};
    callee.uc_link = &caller;
    makecontext(&callee, run_errand, 0);
    if (is_sanitized())
        __sanitizer_start_switch_fiber(&sanitizer_state, room, ROOM);
    swap_contexts(&caller, &callee);
    if (is_sanitized())
        __sanitizer_finish_switch_fiber(sanitizer_state, NULL, NULL);
}
