#include "mpi/coll/calls/collective.h"

#include "mpi/calls/collective.h"
#include "mpi/coll/calls/aliases.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/lockstep.h"
#include "mpi/comm/topology.h"
#include "mpi/core/observers.h"
#include "settings/settings.h"

/* The names of a side's arguments, each ended by a NUL, as check_buffer() takes them. */
static const char SEND_NAMES[] = "sendbuf\0sendcount\0sendtype";
static const char RECV_NAMES[] = "recvbuf\0recvcount\0recvtype";
static const char OPERAND_NAMES[] = "sendbuf\0count\0datatype";
static const char RESULT_NAMES[] = "recvbuf\0count\0datatype";
static const char BCAST_NAMES[] = "buffer\0count\0datatype";

struct reader {
    struct rank *self;
    struct schedule *schedule;
    const struct collective *collective;
    const struct coll_arguments *arguments;
    int send_peers, recv_peers;
    struct task task;
};

/* The arrays are copied: they may lie in globals, which are swapped out while we progress. */
static int read_listed_blocks(struct reader *reader, const char *names, enum shape shape,
                              const struct coll_side *side, int count, struct blocks *blocks)
{
    struct rank *self = reader->self;
    int error = check_array(self, "the array of counts", side->counts.values, count);

    if (!error && shape != COUNTED_BLOCKS)
        error = check_array(self, "the array of displacements", side->displacements.values, count);
    if (!error && shape == TYPED_BLOCKS)
        error = check_array(self, "the array of types", side->types, count);
    if (error)
        return error;

    struct buffer origin = buffer_of_bytes(side->address, 0);
    struct datatype **types =
        shape == TYPED_BLOCKS ? plan_memory(reader->schedule, count * sizeof(void *)) : NULL;
    for (int i = 0; i < count; i++) {
        struct buffer block;
        MPI_Count elements = counts_at(side->counts, i);
        MPI_Datatype type = !types ? side->type : elements == 0 ? MPI_BYTE : side->types[i];
        uintptr_t address =
            (uintptr_t)side->address + (types ? counts_at(side->displacements, i) : 0);

        error = check_buffer(self, names, (void *)address, elements, type, &block);
        if (error)
            return error;
        if (types)
            types[i] = block.type;
        else
            origin.type = block.type;
        if (types || i == 0)
            plan_hold_type(reader->schedule, block.type);
        blocks->total += elements;
    }
    blocks->list =
        plan_block_list(reader->schedule, origin, count, side->counts,
                        shape == COUNTED_BLOCKS ? (struct counts){0} : side->displacements, types);
    blocks->each = count > 0 ? block_at(blocks, count, 0) : buffer_of_bytes(NULL, 0);
    return MPI_SUCCESS;
}

static int read_side(struct reader *reader, const char *names, enum shape shape,
                     const struct coll_side *side, int count, struct blocks *blocks)
{
    if (side->address == MPI_IN_PLACE)
        return FAIL(reader->self, MPI_ERR_BUFFER, "%s may not be MPI_IN_PLACE here", names);
    if (shape > EQUAL_BLOCKS)
        return read_listed_blocks(reader, names, shape, side, count, blocks);

    bool is_unused = shape == EQUAL_BLOCKS && count == 0 && side->count > 0;
    int error = check_buffer(reader->self, names, side->address, is_unused ? 0 : side->count,
                             side->type, &blocks->each);
    if (error)
        return error;
    blocks->total = blocks->each.count * (shape == EQUAL_BLOCKS ? count : 1);
    plan_hold_type(reader->schedule, blocks->each.type);
    return MPI_SUCCESS;
}

static bool is_root(const struct reader *reader)
{
    return reader->task.root == reader->task.team.rank;
}

/* Whether the side that is the root's, or the side that is everyone's, matters on this rank. */
static bool side_matters(const struct reader *reader, bool is_send)
{
    enum direction direction = reader->collective->direction;

    if (direction != TO_ROOT && direction != FROM_ROOT)
        return true;
    if (is_send == (direction == FROM_ROOT))
        return is_root(reader);
    return !is_root(reader) || !reader->schedule->comm->is_inter;
}

static bool is_in_place(const struct reader *reader, const struct coll_side *side)
{
    enum direction direction = reader->collective->direction;
    const struct coll_arguments *arguments = reader->arguments;

    return (side->address == MPI_IN_PLACE || arguments->was_in_place) &&
           !reader->schedule->comm->is_inter &&
           side == (direction == FROM_ROOT ? &arguments->recv : &arguments->send) &&
           (direction == AMONG_ALL || (direction != AMONG_NEIGHBOURS && is_root(reader)));
}

static bool has_side_in_place(const struct reader *reader)
{
    return is_in_place(reader, &reader->arguments->send) ||
           is_in_place(reader, &reader->arguments->recv);
}

static void resolve_in_place(struct reader *reader)
{
    struct task *task = &reader->task;

    if (reader->collective->direction == FROM_ROOT) {
        task->recv.each = send_block(task, task->root);
    } else if (reader->collective->send == ONE_BLOCK) {
        task->send.each = recv_block(task, task->team.rank);
    } else {
        task->send = plan_packed(reader->schedule, &task->recv, task->team.size, 0);
        plan_rotation(reader->schedule,
                      &(struct task){task->team, 0, task->recv, .recv = task->send});
    }
}

static int read_movement(struct reader *reader)
{
    const struct collective *collective = reader->collective;
    const struct coll_side *send = &reader->arguments->send;
    const struct coll_side *recv = &reader->arguments->recv;
    struct task *task = &reader->task;
    int error = MPI_SUCCESS;

    if (collective->recv == NOTHING)
        return MPI_SUCCESS;
    if (collective->send == NOTHING)
        return read_side(reader, BCAST_NAMES, ONE_BLOCK, recv, 1, &task->recv);
    if (side_matters(reader, true) && !is_in_place(reader, send))
        error =
            read_side(reader, SEND_NAMES, collective->send, send, reader->send_peers, &task->send);
    if (!error && side_matters(reader, false) && !is_in_place(reader, recv))
        error =
            read_side(reader, RECV_NAMES, collective->recv, recv, reader->recv_peers, &task->recv);
    if (!error && has_side_in_place(reader))
        resolve_in_place(reader);
    return error;
}

/* Equal counts are scattered by other algorithms than unequal ones. */
static void notice_equal_counts(struct blocks *blocks, int count)
{
    for (int i = 0; i < count; i++) {
        if (block_at(blocks, count, i).count != blocks->each.count)
            return;
    }
    blocks->list = NULL;
}

static int read_reduction(struct reader *reader)
{
    const struct comm *comm = reader->schedule->comm;
    const struct coll_side *given = &reader->arguments->send;
    enum shape shape = reader->collective->send;
    struct coll_side result = reader->arguments->recv;
    struct coll_side operand = result;
    struct task *task = &reader->task;
    int error = MPI_SUCCESS;

    if (!is_in_place(reader, given))
        operand.address = given->address;
    if (side_matters(reader, true))
        error = read_side(reader, OPERAND_NAMES, shape, &operand, comm->size, &task->send);
    if (!error && shape == COUNTED_BLOCKS) {
        result.count = counts_at(result.counts, comm->rank);
        notice_equal_counts(&task->send, comm->size);
    }
    /* Rank 0 has no result in an exclusive scan, and need not give a buffer for one. */
    if (reader->collective == &coll_exscan && comm->rank == 0 && !result.address)
        result.count = 0;
    if (!error && side_matters(reader, false))
        error = read_side(reader, RESULT_NAMES, ONE_BLOCK, &result, 1, &task->recv);
    if (error)
        return error;

    struct datatype *type = NULL;
    error = check_committed(reader->self, "datatype", result.type, &type);
    return error ? error : check_reduction(reader->self, reader->schedule->op, type);
}

static int read_team(struct reader *reader)
{
    struct comm *comm = reader->schedule->comm;
    enum direction direction = reader->collective->direction;
    int root = reader->arguments->root;

    reader->send_peers = comm->peer_count;
    reader->recv_peers = comm->peer_count;
    reader->task.team =
        comm->is_inter ? team_of_range(comm->peer_count, NOT_IN_TEAM, 0, 1) : local_team(comm);
    if (direction == AMONG_NEIGHBOURS) {
        struct neighbours *neighbours = plan_memory(reader->schedule, sizeof *neighbours);
        *neighbours = (struct neighbours){0};
        int error = topology_neighbours(reader->self, comm, neighbours);
        reader->send_peers = neighbours->destination_count;
        reader->recv_peers = neighbours->source_count;
        reader->task.state = neighbours;
        return error;
    }
    if (comm->is_inter && !reader->collective->plan_between_groups)
        return FAIL(reader->self, MPI_ERR_COMM, "comm is an intercommunicator");
    if (direction == AMONG_ALL)
        return MPI_SUCCESS;
    reader->task.root = comm->is_inter && root == MPI_ROOT ? NOT_IN_TEAM : root;
    if (comm->is_inter && (root == MPI_ROOT || root == MPI_PROC_NULL))
        return MPI_SUCCESS;
    return check_rank(reader->self, MPI_ERR_ROOT, "root", root, comm->peer_count);
}

static bool own_block_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct host_spec *host = schedule->request.owner->process.cpu->spec;

    if (round == 0)
        schedule->waiter.clock +=
            piecewise_at(host->copy_overhead, (double)buffer_bytes(&task->send.each));
    return round == 0;
}

/* Where other copies are free, a host's table prices that of the block that a rank gives itself. */
static COLD void plan_own_block(struct reader *reader)
{
    const struct collective *collective = reader->collective;
    const struct task *task = &reader->task;

    if (collective->effect == REDUCES || collective->send == NOTHING ||
        collective->direction == AMONG_NEIGHBOURS || reader->schedule->comm->is_inter ||
        (collective->direction != AMONG_ALL && !is_root(reader)) || has_side_in_place(reader))
        return;

    struct buffer own = collective->direction == FROM_ROOT ? send_block(task, task->team.rank)
                                                           : recv_block(task, task->team.rank);
    plan_phase(reader->schedule, own_block_round, &(struct task){.send.each = own});
}

static MPI_Count bytes_in(const struct blocks *blocks)
{
    return blocks->each.type ? blocks->total * blocks->each.type->size : 0;
}

static int plan(struct reader *reader)
{
    const struct collective *collective = reader->collective;
    int error = read_team(reader);

    if (error || reader->task.root == MPI_PROC_NULL)
        return error;
    error = collective->effect == REDUCES ? read_reduction(reader) : read_movement(reader);
    if (!error && !has_side_in_place(reader))
        error = check_aliases(reader->schedule, collective, reader->arguments, &reader->task);
    if (error)
        return error;
    reader->schedule->charges_work = settings.charges_inner_work;
    if (UNLIKELY(reader->self->process.cpu->spec->copy_overhead) && !settings.charges_inner_work)
        plan_own_block(reader);
    if (UNLIKELY(reader->schedule->core))
        reader->schedule->buffer_bytes =
            bytes_in(&reader->task.send) + bytes_in(&reader->task.recv);
    reader->schedule->is_in_place = has_side_in_place(reader);
    if (reader->schedule->comm->is_inter)
        collective->plan_between_groups(reader->schedule, &reader->task);
    else
        collective->plan(reader->schedule, &reader->task);
    return MPI_SUCCESS;
}

/* Those that a rank may leave before another has come. */
static bool is_skewed(const struct collective *collective)
{
    return collective->direction == TO_ROOT || collective->direction == FROM_ROOT ||
           (collective->effect == REDUCES && !collective->plan_between_groups);
}

planned_function *coll_on_planned;

int coll_call(struct rank *self, struct comm *comm, const struct collective *collective,
              const struct coll_arguments *arguments, enum coll_mode mode, MPI_Request *request)
{
    struct op *op = NULL;
    bool stands_by = comm->is_inter && arguments->root == MPI_PROC_NULL;

    if (collective->effect == REDUCES && !stands_by) {
        int error = check_op(self, "op", arguments->op, &op);
        if (error)
            return error;
    }

    struct schedule *schedule = schedule_create(self, comm, op);
    struct reader reader = {self, schedule, collective, arguments, .task.root = 0};

    schedule->is_blocking = mode == COLL_BLOCKING;
    int error = plan(&reader);
    if (error) {
        comm->collectives_begun--;
        schedule->request.kind->destroy(&schedule->request);
        return error;
    }
    if (coll_on_planned)
        coll_on_planned(schedule, collective, mode, arguments->root, &reader.task);
    OBSERVE(collective_planned(&(struct planned_collective){
        schedule, &reader.task, collective, .mode = mode, .root = arguments->root,
        .is_in_place = has_side_in_place(&reader)}));
    if (mode != COLL_BLOCKING || UNLIKELY(settings.barrier_collectives))
        schedule_enlist(schedule);
    if (mode != COLL_BLOCKING)
        return request_launch(&schedule->request, mode == COLL_PERSISTENT, request);
    if (UNLIKELY(settings.barrier_collectives) && is_skewed(collective))
        error = meet_for_free(self, comm);
    if (UNLIKELY(error)) {
        schedule->request.kind->destroy(&schedule->request);
        return error;
    }
    return schedule_run(schedule);
}
