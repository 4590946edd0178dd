/*
 * A program may trap floating-point exceptions, and our own arithmetic runs in its modes. To change
 * those would slow every call, so an instruction of ours that traps is run again without.
 */
#ifndef ORRERY_PROCESS_FLOAT_TRAPS_H
#define ORRERY_PROCESS_FLOAT_TRAPS_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* In a handler, on the simulation's thread. True if the fault was such a one, and is dealt with. */
bool float_traps_excuse(const siginfo_t *cause, ucontext_t *registers);

#endif
