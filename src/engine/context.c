/* The fortified longjmp refuses to jump between stacks. No other file may have this exemption. */
#undef _FORTIFY_SOURCE

#include "engine/context.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

/* Present when the program or our library is built with AddressSanitizer. */
__attribute__((weak, visibility("default"))) void
__sanitizer_start_switch_fiber(void **state, const void *bottom, size_t size);
__attribute__((weak, visibility("default"))) void
__sanitizer_finish_switch_fiber(void *state, const void **left_bottom, size_t *left_size);

static struct {
    jmp_buf registers;
    ucontext_t full;
    const void *stack_bottom;
    size_t stack_size;
    void *sanitizer_state;
} engine;

static void (*entry_being_begun)(void);
static femode_t initial_float_modes, loaded_float_modes;

/* Set while context_capture() borrows a context. */
static struct {
    ucontext_t *registers;
    size_t depth;
} wanted;

static bool is_sanitized(void)
{
    return UNLIKELY(__sanitizer_start_switch_fiber != NULL);
}

static void load_float_modes(const femode_t *modes)
{
    if (UNLIKELY(memcmp(modes, &loaded_float_modes, sizeof *modes) != 0))
        fesetmode(modes);
}

static void arrive(void *sanitizer_state)
{
    if (is_sanitized())
        __sanitizer_finish_switch_fiber(sanitizer_state, &engine.stack_bottom, &engine.stack_size);
}

static void trampoline(void)
{
    arrive(NULL);
    entry_being_begun();
}

/* `full` is NULL to continue from the saved registers. */
static void enter(struct context *context, ucontext_t *full)
{
    load_float_modes(&context->float_modes);
    if (is_sanitized())
        __sanitizer_start_switch_fiber(&engine.sanitizer_state, context->stack.bottom,
                                       context->stack.size);
    if (UNLIKELY(context->full)) {
        swapcontext(&engine.full, full);
    } else if (_setjmp(engine.registers) == 0) {
        if (full)
            setcontext(full);
        _longjmp(context->registers, 1);
    }
    if (is_sanitized())
        __sanitizer_finish_switch_fiber(engine.sanitizer_state, NULL, NULL);

    /* Events round as the default says, whatever the thread chose for itself. */
    fegetmode(&context->float_modes);
    loaded_float_modes = context->float_modes;
    if (UNLIKELY(fegetround() != FE_TONEAREST)) {
        fesetround(FE_TONEAREST);
        fegetmode(&loaded_float_modes);
    }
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
        capture(&shared);
        fegetmode(&initial_float_modes);
    }
    if (settings.switch_with_swapcontext || is_sanitized()) {
        full = context->full = allocate(1, sizeof *full);
        capture(full);
    }
    full->uc_stack = (stack_t){.ss_sp = context->stack.bottom, .ss_size = context->stack.size};
    full->uc_link = NULL;
    makecontext(full, trampoline, 0);
    entry_being_begun = entry;
    context->float_modes = initial_float_modes;
    enter(context, full);
}

void context_continue(struct context *context)
{
    enter(context, context->full);
}

static void leave(struct context *context, void **sanitizer_state)
{
    if (is_sanitized())
        __sanitizer_start_switch_fiber(sanitizer_state, engine.stack_bottom, engine.stack_size);
    if (UNLIKELY(context->full))
        swapcontext(context->full, &engine.full);
    else if (_setjmp(context->registers) == 0)
        _longjmp(engine.registers, 1);
}

/* The frame that the registers describe stays alive until the context is continued for real. */
static COLD void pose(struct context *context)
{
    while (wanted.registers) {
        getcontext(wanted.registers);
        wanted.depth = context->stack.bottom + context->stack.size -
                       (const char *)__builtin_frame_address(0);
        leave(context, &context->sanitizer_state);
        arrive(context->sanitizer_state);
    }
}

void context_leave(struct context *context)
{
    leave(context, &context->sanitizer_state);
    arrive(context->sanitizer_state);
    if (UNLIKELY(wanted.registers))
        pose(context);
}

size_t context_capture(struct context *context, ucontext_t *registers)
{
    wanted.registers = registers;
    context_continue(context);
    wanted.registers = NULL;
    return wanted.depth;
}

void context_leave_for_good(struct context *context)
{
    leave(context, NULL);
    abort();
}
