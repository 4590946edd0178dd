/*
 * Pays for a burst while it runs, where ranks compete for cores or memory. The models must know of
 * it from its start, and they suspend their caller. So a payer calls them for the process, on a
 * stack of its own, with one instalment after another.
 */
#ifndef ORRERY_WORKERS_ADVANCE_H
#define ORRERY_WORKERS_ADVANCE_H

#include "process/process.h"

/* `on_paid` is called at the date when each instalment ends. `traffic` is in bytes a second. */
struct advance *advance_open(struct process *process, double traffic,
                             void (*on_paid)(struct process *process));

/* Seconds of this machine, in all. */
double advance_total(const struct advance *advance);
bool advance_is_busy(const struct advance *advance);

/* Raises the total to that. It must not be busy. */
void advance_pay(struct advance *advance, double total);

/* On the process's stack: waits for the last instalment, and takes over its clock. May suspend. */
void advance_close(struct advance *advance);

#endif
