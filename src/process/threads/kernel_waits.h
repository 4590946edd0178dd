/* System calls in which a thread was found blocked. It waits in simulated time, and then retries.
 */
#ifndef ORRERY_PROCESS_THREADS_KERNEL_WAITS_H
#define ORRERY_PROCESS_THREADS_KERNEL_WAITS_H

#include "process/safe_point.h"
#include "process/threads/watchers.h"

/* Suspends until the call may succeed. Not at all, if it would now. */
void kernel_wait_out(struct process *self, const struct system_call *call);

#endif
