#ifndef ORRERY_LIBC_SIGNALS_H
#define ORRERY_LIBC_SIGNALS_H

#include "process/process.h"

#include <signal.h>

#define ALARM_TICK_SIGNAL (SIGRTMAX - 2)

/* As pause(), in a rank's main thread. */
int wait_for_signal(void);

/* Sleeps until that date, or until a handler has run. Resumes the burst, and gives the time left.
 */
double sleep_until_signal(struct process *interrupted, double end);

/* The set, less the signals that we need for ourselves. */
sigset_t without_reserved_signals(const sigset_t *set);

/* The simulated date of the rank's next SIGALRM, or infinity. */
double alarm_date(const struct process *process);

/* For a rank that is ending. */
void alarm_cancel(struct process *process);

#endif
