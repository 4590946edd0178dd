/* The signals that move a process between its worker and home, in the middle of its own code. */
#ifndef ORRERY_WORKERS_RECALL_H
#define ORRERY_WORKERS_RECALL_H

#include "process/process.h"

#include <ucontext.h>

/* If set before workers start, a handler calls it now and then on each, for so much CPU time. */
extern void (*recalls_sample)(struct process *self, ucontext_t *registers, double seconds);

void recalls_start(void);

/* On each worker's thread. */
void recalls_admit(void);

/* Before any worker exists: its first tick may come before the others have started. */
void recalls_prepare(void);

#endif
