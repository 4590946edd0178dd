/* Each process's signal dispositions, mask and pending signals. */
#ifndef ORRERY_PROCESS_SIGNALS_H
#define ORRERY_PROCESS_SIGNALS_H

#include "process/process.h"

#include <signal.h>

/* As sigaction(), for the loaded process. */
int signals_set_action(int number, const struct sigaction *action, struct sigaction *previous);

/* From now on the mask goes with the loaded process. Call it before the first change. */
void signals_keep_masks(void);

/* Whether the signal would now run a handler of the loaded process. */
bool signals_would_catch(int number);

/*
 * At the engine's date, from an event or from any process. A handler runs when the process is
 * about to go on with its program, or at once and as a callback if it waits for other processes.
 */
void signals_post(struct process *to, int number);

/* On the process's own stack, when `has_signals_due`. */
COLD void signals_take_due(struct process *self);

/* How many handlers have run in the loaded process. */
unsigned signals_caught(void);

/* Suspends until a signal is due. */
void signals_await(struct process *self);

/* Stops the job if the signal would end the loaded process. Those of a crash are left alone. */
void signals_stop_if_fatal(int number);

#endif
