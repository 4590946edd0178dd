#ifndef ORRERY_LIBC_TIME_SIGNALS_H
#define ORRERY_LIBC_TIME_SIGNALS_H

#include "process/process.h"

#include <signal.h>

/* As pause(), in a rank's main thread. */
int wait_for_signal(void);

/* Sleeps until that date, or until a handler has run. Resumes the burst, and gives the time left.
 */
double sleep_until_signal(struct process *interrupted, double end);

/* The set, less the signals that we need for ourselves. */
sigset_t without_reserved_signals(const sigset_t *set);

#endif
