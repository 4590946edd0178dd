/* Carries out runs on this machine. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_RUN_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_RUN_H

#include "commands/orrery/sweep/folder.h"

/*
 * Runs it unless it is finished, and records how it ended. Signals must be held. Gives the one that
 * told us to stop, or 0; a run that this cuts short stays unfinished. A `timeout` of 0 is none.
 */
int run_one(const struct sweep *sweep, size_t run, double timeout);

/* The same for all that are left, `jobs` at a time, or one for each core if that is 0. */
int run_all(const struct sweep *sweep, size_t jobs, double timeout);

#endif
