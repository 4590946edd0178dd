#ifndef ORRERY_LIBC_SIGNALS_H
#define ORRERY_LIBC_SIGNALS_H

#include "process/process.h"

#include <signal.h>

#define ALARM_TICK_SIGNAL (SIGRTMAX - 2)

/* As pause(), in a rank's main thread. */
int wait_for_signal(void);

/* The simulated date of the rank's next SIGALRM, or infinity. */
double alarm_date(const struct process *process);

/* For a rank that is ending. */
void alarm_cancel(struct process *process);

#endif
