/* The switch between a thread's stack and the engine's. */
#ifndef ORRERY_ENGINE_CONTEXT_H
#define ORRERY_ENGINE_CONTEXT_H

#include "engine/registers.h"
#include "engine/stacks.h"

struct thread;

struct context {
    struct registers registers;
    ucontext_t *full; /* only when switching with swapcontext */
    struct stack stack;
    void *sanitizer_state;
};

/* For the inline functions below. */
extern struct registers context_of_engine;
extern uint64_t context_default_float_modes;
extern bool context_is_posing;
void context_continue_slowly(struct context *context);
void context_leave_slowly(struct context *context);
void context_pose(struct context *context);

/* For a context that will soon be continued: fetches lines of its stack, around where it left. */
static ALWAYS_INLINE void context_prefetch(const struct context *context, size_t lines_below,
                                           size_t lines_above)
{
#ifdef REGISTERS_USE_SETJMP
    (void)context, (void)lines_below, (void)lines_above;
#else
    uintptr_t first = (uintptr_t)context->registers.stack_pointer - lines_below * CACHE_LINE;

    prefetch_lines((const void *)first, lines_below + lines_above);
#endif
}

/* From the engine's stack. Both return when the context leaves. `entry` must never return. */
void context_begin(struct context *context, void (*entry)(void));

static ALWAYS_INLINE void context_continue(struct context *context)
{
    if (UNLIKELY(context->full))
        context_continue_slowly(context);
    else
        registers_switch(&context_of_engine, &context->registers);
}

/*
 * From the engine's stack: the registers from which an unwinder can walk a context that has left.
 * Returns the depth that its stack has reached.
 */
size_t context_capture(struct context *context, ucontext_t *registers);

/* From the context's own stack. The engine and other contexts keep their floating-point modes. */
static ALWAYS_INLINE void context_leave(struct context *context)
{
    if (UNLIKELY(context->full || registers_float_modes() != context_default_float_modes))
        context_leave_slowly(context);
    else
        registers_switch(&context->registers, &context_of_engine);
    if (UNLIKELY(context_is_posing))
        context_pose(context);
}

_Noreturn void context_leave_for_good(struct context *context);

/*
 * Lends a context to another kernel thread, its host. The first goes to the engine's stack, and
 * returns on the host, inside the second. The third leaves the host, and returns like
 * context_leave(). None suits a sanitizer or swapcontext().
 */
void context_leave_for_host(struct context *context);
void context_host(struct context *context, struct registers *host);
void context_leave_host(struct context *context, struct registers *host);

/* From a context's own stack, which may be small: calls `work` on a large one. It must not leave.
 */
void context_call_with_room(void (*work)(void *argument), void *argument);

#endif
