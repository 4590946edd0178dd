/* The switch between a thread's stack and the engine's. */
#ifndef ORRERY_ENGINE_CONTEXT_H
#define ORRERY_ENGINE_CONTEXT_H

#include "engine/stacks.h"

#include <fenv.h>
#include <setjmp.h>
#include <ucontext.h>

struct thread;

struct context {
    struct stack stack;
    ucontext_t *full; /* only when switching with swapcontext */
    void *sanitizer_state;
    femode_t float_modes;
    jmp_buf registers;
};

/* From the engine's stack. Both return when the context leaves. `entry` must never return. */
void context_begin(struct context *context, void (*entry)(void));
void context_continue(struct context *context);

/*
 * From the engine's stack: the registers from which an unwinder can walk a context that has left.
 * Returns the depth that its stack has reached.
 */
size_t context_capture(struct context *context, ucontext_t *registers);

/* From the context's own stack. */
void context_leave(struct context *context);
_Noreturn void context_leave_for_good(struct context *context);

#endif
