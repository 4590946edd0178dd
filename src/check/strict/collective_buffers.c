#include "check/strict/collective_buffers.h"

#include "base/map.h"
#include "base/memory.h"
#include "check/strict/extents.h"
#include "check/strict/loans.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "mpi/comm/topology.h"
#include "mpi/core/observers.h"

#include <stdlib.h>

struct sides {
    struct cover read, written;
};

/* By request. */
static struct map persistent_sides;

static void add_block(struct rank *self, struct cover *cover, struct buffer block)
{
    extent_check(self, &block);
    cover_add(cover, &block);
}

static struct cover examine_side(const struct planned_collective *planned, bool is_send)
{
    const struct blocks *blocks = is_send ? &planned->task->send : &planned->task->recv;
    const struct comm *comm = planned->schedule->comm;
    enum shape shape = is_send ? planned->collective->send : planned->collective->recv;
    struct rank *self = planned->schedule->request.owner;
    int count = shape == COUNTED_BLOCKS ? comm->size : comm->peer_count;
    const int *peers = NULL;
    struct cover cover = {0};

    if (!blocks->each.type)
        return cover;
    if (planned->collective->direction == AMONG_NEIGHBOURS && shape != ONE_BLOCK) {
        const struct neighbours *neighbours = planned->task->state;
        count = is_send ? neighbours->destination_count : neighbours->source_count;
        peers = is_send ? neighbours->destinations : neighbours->sources;
    } else if (!blocks->list) {
        add_block(self, &cover, buffer_slice(&blocks->each, 0, blocks->total));
        count = 0;
    }
    for (int i = 0; i < count; i++)
        if (!peers || peers[i] != MPI_PROC_NULL)
            add_block(self, &cover, block_at(blocks, count, i));
    cover_finish(&cover);
    /* MPICH's own tests let the blocks of MPI_Alltoallw overlap. */
    cover.repeats_bytes &= shape != TYPED_BLOCKS;
    return cover;
}

static struct sides examine(const struct planned_collective *planned)
{
    const struct collective *collective = planned->collective;
    const struct task *task = planned->task;
    struct sides sides = {0};

    if (collective->send == NOTHING) {
        *(task->root == task->team.rank ? &sides.read : &sides.written) =
            examine_side(planned, false);
    } else if (!planned->is_in_place) {
        bool has_result = collective->effect == MOVES || collective->plan_between_groups ||
                          task->team.rank > 0; /* not the first rank of an exclusive scan */
        sides.read = examine_side(planned, true);
        if (has_result)
            sides.written = examine_side(planned, false);
    } else if (collective->direction == FROM_ROOT) {
        sides.read = examine_side(planned, true);
    } else {
        sides.written = examine_side(planned, collective->effect == REDUCES);
    }
    return sides;
}

static void lend(const struct request *request, const struct sides *sides)
{
    loan_open(request->owner, &sides->read, USE_READS, request);
    loan_open(request->owner, &sides->written, USE_WORKS_IN, request);
}

static void check_blocking(struct rank *self, const struct sides *sides)
{
    const struct deed deed = deed_of(self);

    loans_check(self, &sides->read, USE_READS);
    loans_check(self, &sides->written, USE_WORKS_IN);
    if (checks_for(CHECK_BUFFERS) && !folds_exist && covers_meet(&sides->read, &sides->written))
        finding_stop(CHECK_BUFFERS, &deed, NULL,
                     "overlapping buffers: sendbuf and recvbuf share bytes, without MPI_IN_PLACE");
}

static void destroy_sides(struct sides *sides)
{
    cover_destroy(&sides->read);
    cover_destroy(&sides->written);
}

static void on_planned(const struct planned_collective *planned)
{
    if (!planned->collective)
        return;

    const struct request *request = &planned->schedule->request;
    struct sides sides = examine(planned);
    if (planned->mode == COLL_PERSISTENT) {
        *map_slot(&persistent_sides, &request, sizeof request) = duplicate(&sides, 1, sizeof sides);
        return;
    }
    if (planned->mode == COLL_BLOCKING)
        check_blocking(request->owner, &sides);
    else
        lend(request, &sides);
    destroy_sides(&sides);
}

static void on_restart(const struct request *request)
{
    const struct sides *sides = map_get(&persistent_sides, &request, sizeof request);

    if (sides)
        lend(request, sides);
}

static void on_freed(const struct request *request)
{
    struct sides *sides = map_remove(&persistent_sides, &request, sizeof request);

    if (sides)
        destroy_sides(sides);
    free(sides);
}

void collective_buffers_watch(void)
{
    static struct observer observer = {.collective_planned = on_planned,
                                       .request_restarted = on_restart,
                                       .request_freed = on_freed};

    observers_add(&observer);
}
