/*
 * The work that a rank's core does inside MPI: packing, copies and operators. What depends on the
 * program's layouts and code is measured when its computation is. The rest is priced by a model,
 * as is all that lies in folded memory. With orrery/inner-work off, all of it takes no time.
 *
 * Only work_share_memory(), and the two that charge for bytes, may suspend. No burst may be open
 * during the others that measure.
 */
#ifndef ORRERY_MPI_WORK_WORK_H
#define ORRERY_MPI_WORK_WORK_H

#include "mpi/op/op.h"

struct work {
    double seconds;
    /* The part that a replay cannot work out from sizes, for want of the types and the code. */
    double untraced;
};

static inline struct work work_untraced(double seconds)
{
    return (struct work){seconds, seconds};
}

static inline struct work work_sum(struct work one, struct work other)
{
    return (struct work){one.seconds + other.seconds, one.untraced + other.untraced};
}

/* What it would take to pack the first `bytes`: nothing, if they are contiguous. */
double work_of_packing(struct rank *owner, const struct buffer *data, MPI_Count bytes);

struct packed_data {
    double seconds;
    char *copy; /* from pool_take(), if measuring has packed the data, and it is small; or NULL */
};

/* work_of_packing() of all the data, for a caller that can spare it a second packing. */
struct packed_data work_pack(struct rank *owner, const struct buffer *data);

/* What it would take to copy all the data into a contiguous temporary. */
struct work work_of_staging(struct rank *owner, const struct buffer *data);

/* buffer_copy() of data that has come as a message. Gives the seconds of its unpacking. */
double work_deliver(struct rank *to_owner, const struct buffer *to, struct rank *from_owner,
                    const struct buffer *from, MPI_Count bytes);

/* buffer_copy() within a rank. */
struct work work_copy(struct rank *owner, const struct buffer *to, const struct buffer *from,
                      MPI_Count bytes);

/* op_apply(), for a caller that has seen that orrery/inner-work is on. */
struct work work_fold(struct rank *owner, const struct op *op, const void *in,
                      const struct buffer *inout);

/* A function of the program's that we call. Such calls do not nest. */
struct callback_watch {
    double clock, seconds_slept;
};

struct callback_watch work_begin_callback(const struct rank *owner);

/* Gives its seconds: those measured, or else `price`, and any that it declared or slept. */
double work_end_callback(struct rank *owner, struct callback_watch watch, double price);

/* The rest are for the running rank, inside a call. */

/* Counts the untraced part of work that has been paid for among the flops that a trace holds. */
void work_record(struct rank *self, struct work work);

/* Advances the rank's clock, and records the work. */
void work_charge(struct rank *self, struct work work);

/* The rank has just been charged `seconds` for work on these bytes: waits if memory needs longer.
 */
void work_share_memory(struct rank *self, MPI_Count bytes, double seconds);

/* Both of those. */
void work_charge_on(struct rank *self, MPI_Count bytes, struct work work);

/* The time of a local call is part of the burst around it, if that is measured and did the work. */
bool work_escapes_burst(const struct rank *self, const struct buffer *one,
                        const struct buffer *other);
void work_charge_locally(struct rank *self, MPI_Count bytes, double seconds);

#endif
