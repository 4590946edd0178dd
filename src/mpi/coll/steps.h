/* What the files behind schedule.h share. */
#ifndef ORRERY_MPI_COLL_STEPS_H
#define ORRERY_MPI_COLL_STEPS_H

#include "mpi/coll/schedule.h"
#include "mpi/p2p/transfer.h"

struct phase {
    struct phase *next;
    round_function *make_round;
    struct task task;
};

/* Memory, which follows this header, or a hold on a type or a table. */
struct possession {
    struct possession *next;
    size_t size;
    struct datatype *type;
    struct block_table *table;
    max_align_t memory[];
};

enum step_kind {
    STEP_SEND,
    STEP_RECEIVE,
    STEP_OPERAND,
    STEP_PAUSE
};

struct step {
    struct step *next;
    enum step_kind kind;
    int peer_process;
    union {
        struct request request;
        struct send send;
        struct {
            struct receive receive;
            /* Only in STEP_OPERAND: */
            struct buffer sum;
            enum operand_side side;
            struct possession *room;
        };
    };
};

extern const struct request_kind schedule_kind;

static inline struct schedule *schedule_of(const struct request *request)
{
    return CONTAINER_OF(request, struct schedule, request);
}

/* Room for `count` elements laid out as the type says, since operations expect that. */
struct buffer possess_like(struct possession **list, const struct buffer *like,
                           struct datatype *type, MPI_Count count);
void possessions_give_up(struct possession *list);

/* Once the round's steps are all complete: folds their operands, and destroys them. */
void round_end(struct schedule *schedule);

#endif
