/* Thread stacks, carved from arenas that cost memory only where they are touched. */
#ifndef ORRERY_ENGINE_STACKS_H
#define ORRERY_ENGINE_STACKS_H

#include <stdbool.h>
#include <stddef.h>

enum stack_guard {
    GUARD_MARKER,
    GUARD_PROTECTION,
    GUARD_CANARY
};

struct stack {
    char *bottom; /* the lowest usable address; the guard lies below it */
    size_t size;
    enum stack_guard guard;
};

struct stack_arena {
    char *start;
    size_t stride, stack_size;
};

/*
 * Settles contexts/stack-size. When it is `auto`, that is what `ulimit -s` would give a process,
 * and an arena that would crowd the address space has smaller stacks.
 */
void stacks_start(void);

/* Stops the job, naming the setting that would help, if the address space is too small. */
struct stack_arena stacks_reserve(size_t count, size_t stack_size);

/* Guards one stack of the arena and returns it. */
struct stack stacks_take(const struct stack_arena *arena, size_t index);

/* Whether a fault at this address means that the stack overflowed. */
bool stack_guard_holds(const struct stack *stack, const void *address);

/* For GUARD_CANARY, where nothing faults: whether the stack has been overrun. */
bool stack_was_overrun(const struct stack *stack);

/*
 * Makes all stacks executable once a loaded object asks for that, as the loader does for the
 * kernel's stacks. Call it between a library's loading and its constructors. Cheap when none is
 * new.
 */
void stacks_notice_libraries(void);

#endif
