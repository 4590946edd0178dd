#include "mpi/coll/internal.h"

#include "mpi/coll/catalogue.h"
#include "mpi/coll/selection.h"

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

static struct schedule *plan_on_bytes(struct rank *self, struct comm *comm,
                                      enum tunable_collective collective, struct task task)
{
    struct schedule *schedule = schedule_create(self, comm, NULL);

    plan_selected(schedule, collective, &task);
    return schedule;
}

void coll_synchronize(struct rank *self, struct comm *comm)
{
    schedule_run(plan_on_bytes(self, comm, TUNE_BARRIER, task_on_bytes(comm, NULL, NULL, 0, 0)));
}

void coll_bcast_bytes(struct rank *self, struct comm *comm, void *data, size_t size, int root)
{
    schedule_run(
        plan_on_bytes(self, comm, TUNE_BCAST, task_on_bytes(comm, data, data, size, root)));
}

struct request *coll_bcast_start(struct rank *self, struct comm *comm, void *data, size_t size,
                                 int root, void (*then)(void *argument), void *argument)
{
    struct schedule *schedule =
        plan_on_bytes(self, comm, TUNE_BCAST, task_on_bytes(comm, data, data, size, root));

    schedule->then = then;
    schedule->argument = argument;
    schedule->request.kind->start(&schedule->request);
    return &schedule->request;
}

static void run_linear(struct rank *self, struct comm *comm, algorithm *plan, struct task task)
{
    struct schedule *schedule = schedule_create(self, comm, NULL);

    plan(schedule, &task);
    schedule_run(schedule);
}

void coll_gather_bytes(struct rank *self, struct comm *comm, const void *own, void *all,
                       size_t size, int root)
{
    run_linear(self, comm, gather_linear, task_on_bytes(comm, own, all, size, root));
}

void coll_scatter_bytes(struct rank *self, struct comm *comm, const void *all, void *own,
                        size_t size, int root)
{
    run_linear(self, comm, scatter_linear, task_on_bytes(comm, all, own, size, root));
}

void coll_agree_on_max(struct rank *self, struct comm *comm, MPI_Count *value)
{
    struct blocks operand = {.each = {(char *)value, 1, datatype_of(MPI_COUNT)}};
    struct op *max = NULL;

    check_op(self, "op", MPI_MAX, &max);
    struct schedule *schedule = schedule_create(self, comm, max);
    plan_selected(schedule, TUNE_ALLREDUCE,
                  &(struct task){local_team(comm), 0, operand, .recv = operand});
    schedule_run(schedule);
}
