#include "mpi/coll/calls/lockstep.h"

#include "base/map.h"

/* Lives on the stack of the rank that waits. */
struct attendee {
    struct thread *thread;
    struct attendee *earlier;
    int number;
};

/* From a context to the latest to come. */
static struct map meetings;

void meet_for_free(struct rank *self, const struct comm *comm)
{
    struct attendee own = {.thread = &self->process.thread};

    thread_catch_up(own.thread);

    void **latest = map_slot(&meetings, &comm->context, sizeof comm->context);
    own.earlier = *latest;
    own.number = own.earlier ? own.earlier->number + 1 : 1;
    if (own.number < comm->size + (comm->is_inter ? comm->peer_count : 0)) {
        *latest = &own;
        thread_suspend(own.thread);
        return;
    }
    map_remove(&meetings, &comm->context, sizeof comm->context);
    for (struct attendee *other = own.earlier; other; other = other->earlier)
        thread_resume(other->thread);
}
