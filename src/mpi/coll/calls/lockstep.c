#include "mpi/coll/calls/lockstep.h"

#include "base/map.h"
#include "mpi/core/news.h"
#include "mpi/core/wait.h"

/* Lives on the stack of the rank that waits. */
struct attendee {
    struct request request;
    struct attendee *earlier;
    int number;
};

/* From a context to the latest to come. */
static struct map meetings;

static void announce_end(struct rank *self, const struct attendee *own)
{
    OBSERVE(errand_awaited(self, own));
    OBSERVE(errand_ended(own));
}

int meet_for_free(struct rank *self, const struct comm *comm)
{
    static const struct request_kind kind = {.is_unobserved = true};
    struct attendee own;

    request_init(&own.request, &kind, self, NULL);
    thread_catch_up(&self->process.thread);

    void **latest = map_slot(&meetings, &comm->context, sizeof comm->context);
    own.earlier = *latest;
    own.number = own.earlier ? own.earlier->number + 1 : 1;
    OBSERVE(errand_begun(self, &own, ERRAND_MEETING));
    if (own.earlier)
        OBSERVE(errand_joined(own.earlier, &own));
    if (own.number < comm->size + (comm->is_inter ? comm->peer_count : 0)) {
        *latest = &own;
        int error = request_run(&own.request, MPI_STATUS_IGNORE);
        announce_end(self, &own);
        return error;
    }
    map_remove(&meetings, &comm->context, sizeof comm->context);
    for (struct attendee *other = own.earlier; other; other = other->earlier) {
        OBSERVE(errand_joined(&own, other));
        request_complete(&other->request);
    }
    announce_end(self, &own);
    return MPI_SUCCESS;
}
