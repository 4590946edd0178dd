/*
 * One rank's part in one collective. An algorithm plans it as a few phases. A phase makes its
 * messages a round at a time, and the next round starts when they are all complete. Rounds follow
 * one another on the engine's stack, so a blocking call suspends once and a non-blocking one
 * progresses by itself. A persistent call runs the same phases again.
 */
#ifndef ORRERY_MPI_COLL_SCHEDULE_H
#define ORRERY_MPI_COLL_SCHEDULE_H

#include "mpi/coll/task.h"
#include "mpi/comm/comm.h"
#include "mpi/core/request.h"
#include "mpi/work/workload.h"

struct bulk;

struct step_list {
    struct step *first, **end;
};

struct schedule {
    struct request request;
    struct waiter waiter;
    struct comm *comm;
    struct op *op;
    unsigned context;
    int tag;
    int round;
    uintptr_t site; /* of the call, if its messages are to be checked one by one; else 0 */
    struct phase *phase;
    struct step_list steps; /* what this round waits for */
    struct step_list ahead; /* posted, and left for a later round to wait for */
    struct phase *phases, **phases_end;
    struct possession *possessions;
    bool is_blocking, is_in_place; /* known while planning */
    bool shares_memory;            /* for the steps within a host, if the library can */
    bool was_truncated;
    bool charges_work;            /* for its copies and its operator */
    int failure;                  /* the class of error of a call that ranks disagree on */
    struct work work;             /* done since the start, and not yet settled */
    struct workload_mark started; /* if it charges work and does not block */
    struct list in_list;          /* of those that are enlisted, or of its whole's parts */
    struct list parts;
    double last_deferred; /* the latest date at which an event is to post one of its steps */
    struct event completion;
    struct schedule **seat; /* where a meeting knows it, to be cleared if it goes; or NULL */
    int meetings_begun;
    struct core *core;       /* NULL unless nodes are modelled, and only then are the rest used */
    MPI_Count buffer_bytes;  /* of its call, sent and received */
    MPI_Count traffic_bytes; /* that it has worked on, and that memory has yet to carry */
    double traffic_start;
    int other_cores; /* that do the same work, and that it stands for */
};

/* Returns false, having done nothing, when the phase has no such round. A round may be empty. */
typedef bool round_function(struct schedule *schedule, const struct task *task, int round);

/* Plans one task into a schedule. */
typedef void algorithm(struct schedule *schedule, const struct task *task);

/* The request is pending, and has no handle. `op` may be NULL. */
struct schedule *schedule_create(struct rank *self, struct comm *comm, struct op *op);

/* Runs the schedule, destroys it, and gives its error. */
int schedule_run(struct schedule *schedule);

/* A schedule within the whole's call, and with its tag. The whole waits for it in some round. */
struct schedule *schedule_open_part(struct schedule *whole);

/* Destroys a part that is complete. The whole takes over its work and its errors. */
void schedule_close_part(struct schedule *whole, struct schedule *part);

/* Lets schedules_fail() find one whose rank may be doing something other than waiting for it. */
void schedule_enlist(struct schedule *schedule);

/*
 * Makes the other members' parts in the same call end with that error, by the date of this one's
 * rank, unless they have returned already. Takes a time that grows with the number of members.
 */
COLD void schedules_fail(const struct schedule *schedule, int error);

/* While planning */

void plan_phase(struct schedule *schedule, round_function *make_round, const struct task *task);

/* What `plan` copies or folds takes no time: it is work that only our design needs. */
void plan_for_free(struct schedule *schedule, const struct task *task,
                   void (*plan)(struct schedule *schedule, const struct task *task));

/* Does nothing when the two are the same buffer. */
void plan_copy(struct schedule *schedule, struct buffer to, struct buffer from);

/* Copies each block j of `task->send` to block j + `task->root`, modulo the size, of `recv`. */
void plan_rotation(struct schedule *schedule, const struct task *task);

/* These last as long as the schedule. */
void *plan_memory(struct schedule *schedule, size_t size);
void plan_hold_type(struct schedule *schedule, struct datatype *type);
void plan_take_table(struct schedule *schedule, struct block_table *table); /* and its reference */
struct buffer plan_scratch(struct schedule *schedule, const struct buffer *like, MPI_Count count);

/* Bytes, end to end, whose block j has the size of block j + `rotation` of `like`. */
struct blocks plan_packed(struct schedule *schedule, const struct blocks *like, int count,
                          int rotation);

/* In a round. Peers are numbers in the task's team. */

/* Costs what MPI_Send does, so it should be the round's only send. */
void round_send(struct schedule *schedule, const struct task *task, int to, struct buffer data);
void round_isend(struct schedule *schedule, const struct task *task, int to, struct buffer data);
void round_receive(struct schedule *schedule, const struct task *task, int from,
                   struct buffer room);

/* Where another rank's operand stands, for operations that do not commute. */
enum operand_side {
    FROM_THE_LEFT,
    FROM_THE_RIGHT
};

/* Receives an operand, and folds it into `sum` when the round ends, in the order of the calls. */
void round_receive_operand(struct schedule *schedule, const struct task *task, int from,
                           struct buffer sum, enum operand_side side);

/* For pipelines. The round does not wait for these: a later one of the phase must ask to. */
void round_isend_ahead(struct schedule *schedule, const struct task *task, int to,
                       struct buffer data);
void round_receive_ahead(struct schedule *schedule, const struct task *task, int from,
                         struct buffer room);
void round_receive_operand_ahead(struct schedule *schedule, const struct task *task, int from,
                                 struct buffer sum, enum operand_side side);

/* For a message that is timed as many, with no data. It leaves from the core of the peer `as`. */
void round_isend_in_bulk(struct schedule *schedule, const struct task *task, int as, int to,
                         MPI_Count bytes, const struct bulk *bulk);
void round_receive_in_bulk(struct schedule *schedule, const struct task *task, int from,
                           MPI_Count bytes);

/* Spends the time that it takes to pack or unpack the block that many times. */
void round_pack_in_bulk(struct schedule *schedule, struct buffer block, double times);

/* Makes the round, which must have no other step, wait for schedule_resume(). */
void round_pause(struct schedule *schedule, const struct task *task);
void schedule_resume(struct schedule *schedule);

/* Makes the round wait for the oldest of those messages, or for all of them. */
void round_await_oldest(struct schedule *schedule);
void round_await_all(struct schedule *schedule);

/* These two act at once, and delay what the round posts next. The fold may spoil the operand. */
void round_copy(struct schedule *schedule, struct buffer to, struct buffer from);
void round_fold(struct schedule *schedule, struct buffer sum, struct buffer operand,
                enum operand_side side);

/* Takes the time of that many such copies, for blocks that all go to folded memory. */
void round_copy_folded(struct schedule *schedule, struct buffer to, struct buffer from, int times);

static inline struct team local_team(const struct comm *comm)
{
    return team_of_range(comm->size, comm->rank, 0, 1);
}

static inline enum operand_side side_of_peer(const struct task *task, int peer)
{
    return peer < task->team.rank ? FROM_THE_LEFT : FROM_THE_RIGHT;
}

#endif
