#include "mpi/coll/calls/internal.h"

#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "mpi/coll/select/selection.h"
#include "mpi/core/observers.h"

static struct task task_on_bytes(const struct comm *comm, const void *send, const void *recv,
                                 size_t size, int root)
{
    return (struct task){
        .team = local_team(comm),
        .root = root,
        .send = blocks_of(buffer_of_bytes(send, (MPI_Count)size), comm->size),
        .recv = blocks_of(buffer_of_bytes(recv, (MPI_Count)size), comm->size),
    };
}

static struct schedule *plan_internal(struct rank *self, struct comm *comm,
                                      enum internal_collective kind, enum coll_mode mode,
                                      struct op *op, struct task task)
{
    static const int choices[INTERNAL_COLLECTIVES] = {
        [INTERNAL_BARRIER] = TUNE_BARRIER,       [INTERNAL_BCAST] = TUNE_BCAST,
        [INTERNAL_GATHER] = CHOICE_PLAIN_GATHER, [INTERNAL_SCATTER] = CHOICE_PLAIN_SCATTER,
        [INTERNAL_MAXIMUM] = TUNE_ALLREDUCE,     [INTERNAL_CONTEXT] = CHOICE_CONTEXT};
    struct schedule *schedule = schedule_create(self, comm, op);

    schedule->is_blocking = mode == COLL_BLOCKING;
    plan_selected(schedule, choices[kind], &task);
    OBSERVE(collective_planned(&(struct planned_collective){schedule, &task, .internal = kind,
                                                            .mode = mode, .root = task.root}));
    return schedule;
}

static void run(struct rank *self, struct comm *comm, enum internal_collective kind,
                struct task task)
{
    schedule_run(plan_internal(self, comm, kind, COLL_BLOCKING, NULL, task));
}

void coll_synchronize(struct rank *self, struct comm *comm)
{
    run(self, comm, INTERNAL_BARRIER, task_on_bytes(comm, NULL, NULL, 0, 0));
}

void coll_bcast_bytes(struct rank *self, struct comm *comm, void *data, size_t size, int root)
{
    run(self, comm, INTERNAL_BCAST, task_on_bytes(comm, data, data, size, root));
}

struct request *coll_bcast_start(struct rank *self, struct comm *comm, void *data, size_t size,
                                 int root)
{
    struct schedule *schedule = plan_internal(self, comm, INTERNAL_BCAST, COLL_NONBLOCKING, NULL,
                                              task_on_bytes(comm, data, data, size, root));

    schedule->request.kind->start(&schedule->request);
    return &schedule->request;
}

void coll_gather_bytes(struct rank *self, struct comm *comm, const void *own, void *all,
                       size_t size, int root)
{
    run(self, comm, INTERNAL_GATHER, task_on_bytes(comm, own, all, size, root));
}

void coll_scatter_bytes(struct rank *self, struct comm *comm, const void *all, void *own,
                        size_t size, int root)
{
    run(self, comm, INTERNAL_SCATTER, task_on_bytes(comm, all, own, size, root));
}

static struct op *maximum(struct rank *self)
{
    struct op *max = NULL;

    check_op(self, "op", MPI_MAX, &max);
    return max;
}

void coll_agree_on_max(struct rank *self, struct comm *comm, MPI_Count *value)
{
    struct blocks operand = {.each = {(char *)value, 1, datatype_of(MPI_COUNT)}};

    schedule_run(plan_internal(self, comm, INTERNAL_MAXIMUM, COLL_BLOCKING, maximum(self),
                               (struct task){local_team(comm), 0, operand, .recv = operand}));
}

static struct schedule *plan_context(struct rank *self, struct comm *comm, enum coll_mode mode)
{
    return plan_internal(self, comm, INTERNAL_CONTEXT, mode, maximum(self),
                         task_on_bytes(comm, NULL, NULL, 0, 0));
}

void coll_agree_on_context(struct rank *self, struct comm *comm)
{
    schedule_run(plan_context(self, comm, COLL_BLOCKING));
}

struct request *coll_agree_on_context_start(struct rank *self, struct comm *comm)
{
    struct schedule *schedule = plan_context(self, comm, COLL_NONBLOCKING);

    schedule->request.kind->start(&schedule->request);
    return &schedule->request;
}
