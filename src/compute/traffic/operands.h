/* The arrays that interrupted code is working on. All of it may be called from a handler. */
#ifndef ORRERY_COMPUTE_TRAFFIC_OPERANDS_H
#define ORRERY_COMPUTE_TRAFFIC_OPERANDS_H

#include "compute/traffic/emulator.h"

enum {
    MOST_OPERANDS = 64
};

/* An address in each, which a turn of the loop uses. Any may be unmapped. */
struct operands {
    uintptr_t loop; /* its lowest instruction, or 0 if the path does not come round */
    int count;
    struct operand {
        uintptr_t address, instruction;
        bool is_read, is_written;
        /* Only scatter_find() sets these, for one that is scattered. */
        float misses; /* in a turn */
        float array_bytes;
    } items[MOST_OPERANDS];
};

/* Takes the emulator once round the loop. */
struct operands operands_of_turn(struct emulator *emulator);

struct operands operands_near(const ucontext_t *context);

/* NULL if the instruction has none. */
const struct operand *operands_find(const struct operands *operands, uintptr_t instruction);

static inline bool is_scattered(const struct operand *operand)
{
    return operand->misses > 0;
}

/* Addresses this close are in one array, like the rows of a stencil. */
static inline bool are_neighbours(uintptr_t one, uintptr_t other)
{
    const uintptr_t reach = 32 << 10;

    return one - other + reach < 2 * reach;
}

#endif
