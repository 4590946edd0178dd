/* The one way in which a rank's thread waits inside MPI: for requests. */
#ifndef ORRERY_MPI_CORE_WAIT_H
#define ORRERY_MPI_CORE_WAIT_H

#include "mpi/core/request.h"

/* Suspends until all are complete. NULL entries are skipped. */
void requests_await(struct rank *self, struct request *const *requests, int count);

static inline void request_await(struct request *request)
{
    if (request->state == REQUEST_PENDING)
        requests_await(request->owner, &request, 1);
}

/* Suspends until one of them is complete. At least one must be active. Charges no overhead. */
void requests_await_any(struct rank *self, struct request *const *requests, int count);

/* For a blocking call's request, which has no handle: awaits it, finishes it, and gives its error.
 */
int request_run(struct request *request, MPI_Status *status);

/* Says what the caller looks at, for as long as it polls. A count of 0 ends that. */
static inline void requests_watch(struct rank *self, struct request *const *requests, int count)
{
    self->caller->awaited = requests;
    self->caller->awaited_count = count;
}

/* For a process that is suspended. */
void rank_describe_wait(struct process *process, struct wait_report *report);

#endif
