/* The lines of collectives, and of the communicators that they run on. */
#include "base/map.h"
#include "mpi/calls/collective.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "mpi/comm/topology.h"
#include "mpi/core/job.h"
#include "replay/record/recording.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_ACTION = 48
};

static struct map comm_numbers, with_neighbours;

void collectives_write_group(const struct group *group)
{
    line_number(group ? group->run_count : 0);
    for (int i = 0; group && i < group->run_count; i++) {
        line_number(group->runs[i].process);
        line_number(group->runs[i].count);
        line_number(group->runs[i].stride);
    }
}

static void write_ranks(const int *ranks, int count)
{
    line_number(count);
    for (int i = 0; i < count; i++)
        line_number(ranks[i] == MPI_PROC_NULL ? TRACE_PROC_NULL : ranks[i]);
}

static void write_definition(const struct schedule *schedule, long number)
{
    const struct comm *comm = schedule->comm;

    recording_begin_line(schedule->request.owner, FOR_US, "comm");
    line_number(number);
    line_number(comm->context);
    line_number(schedule->tag);
    collectives_write_group(comm->group);
    collectives_write_group(comm->is_inter ? comm->peers : NULL);
    line_end();
}

static void write_neighbours(const struct schedule *schedule, long number)
{
    const struct comm *comm = schedule->comm;
    const struct neighbours *neighbours = &comm->topology->neighbours;
    void **slot = map_slot(&with_neighbours, &comm, sizeof comm);

    if (*slot)
        return;
    *slot = comm->topology;
    recording_begin_line(schedule->request.owner, FOR_US, "neighbours");
    line_number(number);
    line_number(neighbours->is_cartesian);
    write_ranks(neighbours->sources, neighbours->source_count);
    write_ranks(neighbours->destinations, neighbours->destination_count);
    line_end();
}

/* 0 for the world. Any other is defined when it is first used. */
static long number_of_comm(const struct schedule *schedule)
{
    const struct comm *comm = schedule->comm;
    const struct rank *self = schedule->request.owner;

    if (comm == self->world)
        return 0;

    void **slot = map_slot(&comm_numbers, &comm, sizeof comm);
    if (!*slot) {
        *slot = (void *)++recording_of(self)->comms_made;
        write_definition(schedule, (long)*slot);
    }
    return (long)*slot;
}

static void on_comm_end(const struct comm *comm)
{
    void *number = map_remove(&comm_numbers, &comm, sizeof comm);

    if (!number)
        return;
    map_remove(&with_neighbours, &comm, sizeof comm);
    line_begin(group_process(comm->group, comm->rank), FOR_US, "forget");
    line_number((long)number);
    line_end();
}

struct traced_side {
    const struct blocks *blocks; /* NULL if the rank has none */
    struct traced_type type;
    bool is_listed; /* its counts differ by peer, and matter here */
    int length;
};

/* A side that does not matter on this rank is written like the other, as SimGrid needs. */
static struct traced_side side_of(const struct planned_collective *planned,
                                  const struct trace_form *form, bool is_send)
{
    const struct task *task = planned->task;
    /* A reduction's line describes its operand. */
    bool wants_send = is_send || planned->collective->effect == REDUCES;
    const struct blocks *own = wants_send ? &task->send : &task->recv;
    const struct blocks *other = wants_send ? &task->recv : &task->send;
    struct traced_side side = {.type = {TRACE_TYPE_BYTE, 1, false},
                               .is_listed = own->each.type != NULL,
                               .length = trace_list_length(form, planned->schedule->comm, is_send)};

    side.blocks = own->each.type ? own : other->each.type ? other : NULL;
    if (side.blocks && strchr(form->fields, FIELD_RECV_TYPE))
        side.type = traced_type_of(side.blocks->each.type);
    return side;
}

static MPI_Count count_in(const struct traced_side *side, const struct buffer *block)
{
    return side->type.number == TRACE_TYPE_BYTE ? buffer_bytes(block) : block->count;
}

static MPI_Count listed_count(const struct traced_side *side, int peer)
{
    if (!side->is_listed)
        return 0;

    struct buffer block =
        side->blocks->list ? block_at(side->blocks, side->length, peer) : side->blocks->each;
    return count_in(side, &block);
}

static void write_side_field(char field, const struct traced_side *side)
{
    MPI_Count total = 0;

    switch (field) {
    case FIELD_SEND_COUNT:
    case FIELD_RECV_COUNT:
        line_number(side->blocks ? count_in(side, &side->blocks->each) : 0);
        break;
    case FIELD_SEND_COUNTS:
    case FIELD_RECV_COUNTS:
        for (int peer = 0; peer < side->length; peer++)
            line_number(listed_count(side, peer));
        break;
    case FIELD_SEND_TOTAL:
    case FIELD_RECV_TOTAL:
        for (int peer = 0; peer < side->length; peer++)
            total += listed_count(side, peer);
        line_number(total);
        break;
    default:
        line_number(side->type.number);
    }
}

static void write_fields(const struct planned_collective *planned, const struct trace_form *form)
{
    struct traced_side send = side_of(planned, form, true);
    struct traced_side recv = side_of(planned, form, false);
    int root = planned->root;

    for (const char *field = form->fields; *field; field++) {
        if (*field == FIELD_ROOT)
            line_number(root == MPI_ROOT        ? TRACE_ROOT
                        : root == MPI_PROC_NULL ? TRACE_PROC_NULL
                                                : root);
        else if (*field == FIELD_FLOPS)
            line_number(0);
        else
            write_side_field(*field, trace_field_is_of_send(*field) ? &send : &recv);
    }
    if (send.type.is_derived && strchr(form->fields, FIELD_SEND_TYPE))
        line_option(OPTION_SEND_UNIT, send.type.scale);
    if (recv.type.is_derived)
        line_option(OPTION_RECV_UNIT, recv.type.scale);
    if (planned->is_in_place)
        line_option(OPTION_IN_PLACE, true);
    if (planned->schedule->op && !planned->schedule->op->is_commutative)
        line_option(OPTION_ORDERED, true);
    else if (planned->schedule->op && !planned->schedule->op->is_predefined)
        line_option(OPTION_USER_OP, true);
    if (planned->collective == &coll_reduce_scatter_block)
        line_option(OPTION_BLOCK, true);
}

static void write_public(const struct planned_collective *planned)
{
    const struct rank *self = planned->schedule->request.owner;
    const struct comm *comm = planned->schedule->comm;
    const struct trace_form *form = trace_form_of(planned->collective);
    bool is_of_all = !comm->is_inter && comm->group == self->job->group;
    char action[LONGEST_ACTION];

    snprintf(action, sizeof action, "%s%s%s", is_of_all ? "" : TRACE_PARTIAL,
             planned->mode == COLL_BLOCKING ? "" : "i", form->name);
    recording_begin_line(self, FOR_ALL, action);
    write_fields(planned, form);
}

static void write_internal(const struct planned_collective *planned)
{
    recording_begin_line(planned->schedule->request.owner, FOR_US, "internal");
    line_number(planned->internal);
    line_number(buffer_bytes(&planned->task->send.each));
    line_number(planned->root);
}

/* A replay holds the barrier of MPI_Finalize by itself. */
static bool is_final_barrier(const struct planned_collective *planned)
{
    const struct rank *self = planned->schedule->request.owner;

    return !planned->collective && strcmp(self->caller->call->name, "MPI_Finalize") == 0;
}

static void on_collective(const struct planned_collective *planned)
{
    const struct request *request = &planned->schedule->request;
    const struct rank *self = request->owner;

    if (recording_of(self)->makes_window)
        recording_of(self)->parent_comm = number_of_comm(planned->schedule);
    if (recording_of(self)->is_opaque || is_final_barrier(planned))
        return;

    long comm = number_of_comm(planned->schedule);
    if (planned->collective && planned->collective->direction == AMONG_NEIGHBOURS)
        write_neighbours(planned->schedule, comm);
    if (planned->collective)
        write_public(planned);
    else
        write_internal(planned);
    if (comm > 0)
        line_option(OPTION_COMM, comm);
    if (planned->mode != COLL_BLOCKING) {
        struct tracked *tracked =
            requests_track(self, request, COLLECTIVE_KEY, planned->mode == COLL_PERSISTENT);
        tracked->visibility = planned->collective ? FOR_ALL : FOR_US;
        line_option(OPTION_ID, tracked->id);
    }
    if (planned->mode == COLL_PERSISTENT)
        line_option(OPTION_PERSISTENT, true);
    line_end();
}

void record_collectives(struct observer *observer)
{
    observer->collective_planned = on_collective;
    observer->comm_destroyed = on_comm_end;
}
