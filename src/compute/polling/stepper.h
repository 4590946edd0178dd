/* Runs the calling thread one instruction at a time, and says what each is about to do. */
#ifndef ORRERY_COMPUTE_POLLING_STEPPER_H
#define ORRERY_COMPUTE_POLLING_STEPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    KEPT_REGISTERS = 6, /* those that a function keeps for its caller */
    MOST_ACCESSES = 4,
    WIDEST_ACCESS = 64, /* bytes */
};

struct memory_access {
    uintptr_t address;
    size_t size;
    bool reads, writes; /* what it may leave as it was counts as read */
};

struct instruction {
    uintptr_t address, stack_pointer;
    uint64_t kept[KEPT_REGISTERS];
    unsigned kept_read, kept_written; /* a bit for each */
    struct memory_access accesses[MOST_ACCESSES];
    int access_count;
    uintptr_t unless_taken; /* what follows a conditional jump; 0 for any other */
    bool is_opaque;         /* it does more than these say, as a system call does */
};

/* Called in a signal handler. Returning false lets the thread run freely again. */
typedef bool step_function(const struct instruction *next);

/* False on other processors, without Zydis, and under a debugger or valgrind. */
bool stepper_works(void);

/* Signals from outside wait until the stepping ends. */
void stepper_start(step_function *on_step);

/* The same from a handler, for the code that it returns to. */
void stepper_start_from(ucontext_t *registers, step_function *on_step);

bool stepper_is_on(void);

#endif
