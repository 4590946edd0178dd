#include "mpi/coll/calls/lockstep.h"

#include "base/map.h"
#include "mpi/core/wait.h"

/* Lives on the stack of the rank that waits. */
struct attendee {
    struct request request;
    struct attendee *earlier;
    int number;
};

/* From a context to the latest to come. */
static struct map meetings;

int meet_for_free(struct rank *self, const struct comm *comm)
{
    static const struct request_kind kind = {.is_unobserved = true};
    struct attendee own;

    request_init(&own.request, &kind, self, NULL);
    thread_catch_up(&self->process.thread);

    void **latest = map_slot(&meetings, &comm->context, sizeof comm->context);
    own.earlier = *latest;
    own.number = own.earlier ? own.earlier->number + 1 : 1;
    if (own.number < comm->size + (comm->is_inter ? comm->peer_count : 0)) {
        *latest = &own;
        return request_run(&own.request, MPI_STATUS_IGNORE);
    }
    map_remove(&meetings, &comm->context, sizeof comm->context);
    for (struct attendee *other = own.earlier; other; other = other->earlier)
        request_complete(&other->request);
    return MPI_SUCCESS;
}
