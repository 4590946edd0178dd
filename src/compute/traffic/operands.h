/* The arrays that interrupted code is working on. */
#ifndef ORRERY_COMPUTE_TRAFFIC_OPERANDS_H
#define ORRERY_COMPUTE_TRAFFIC_OPERANDS_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    MOST_OPERANDS = 64
};

/* An address in each, which the turn of the loop uses. Any may be unmapped. */
struct operands {
    int count;
    struct operand {
        uintptr_t address;
        bool is_read, is_written;
    } items[MOST_OPERANDS];
};

/* May be called from a handler. */
struct operands operands_near(const ucontext_t *context);

#endif
