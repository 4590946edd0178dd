/*
 * Stacks, with files and lines. libunwind and libdw are loaded when first needed, and privately:
 * libunwind exports names that would break the program's exceptions. Without them, stacks are
 * empty.
 */
#ifndef ORRERY_DEBUG_BACKTRACE_H
#define ORRERY_DEBUG_BACKTRACE_H

#include "process/process.h"

#include <ucontext.h>

/* Prints the stack that a signal interrupted. */
void backtrace_print_interrupted(ucontext_t *registers);

/* The call by which the program entered our library, or 0. The process runs or is suspended. */
uintptr_t backtrace_call_site(struct process *process);

struct stack_frame {
    uintptr_t instruction; /* of the call that it is making */
    uintptr_t bottom, top, frame_pointer;
    bool is_innermost; /* it has called MPI itself */
};

enum whereabouts {
    IN_FRAME,
    IN_NO_FRAME_NOW, /* on the stack, below all that the program is using */
    ELSEWHERE        /* or not known */
};

/* Finds the frame of the running rank's own code that an address lies in. */
enum whereabouts backtrace_find_frame(uintptr_t address, struct stack_frame *frame);

/*
 * Where the stack holds the return address into each of the running rank's own frames, innermost
 * first. Returns how many, which is too few unless all are found, and fit.
 */
size_t backtrace_find_returns(const uintptr_t **slots, size_t most);

enum {
    KEPT_REGISTERS = 6
};

/*
 * The same for the registers that each will get back from the call that it is making. Those are on
 * the stack only once a caller of this has saved them all. None on other processors than x86-64.
 */
size_t backtrace_find_kept(const uintptr_t *slots[][KEPT_REGISTERS], size_t most);

#endif
