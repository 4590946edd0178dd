/* The calls that a program is in when a tick interrupts it. */
#ifndef ORRERY_OBSERVE_FUNCTIONS_TICK_STACK_H
#define ORRERY_OBSERVE_FUNCTIONS_TICK_STACK_H

#include "process/process.h"

#include <ucontext.h>

enum {
    MOST_TICK_FRAMES = 128
};

struct tick_stack {
    size_t depth;                       /* 0 if the tick has found our own code */
    uintptr_t frames[MOST_TICK_FRAMES]; /* innermost first, as in the original program */
};

/* Like backtrace(). */
typedef int unwinder(void **stack, int most);

/* In the handler that was given these registers, on any worker. It leaves them as they were. */
void tick_stack_take(struct tick_stack *taken, const struct process *self, ucontext_t *registers,
                     unwinder *unwind);

#endif
