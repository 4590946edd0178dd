/* What the ranks of one exchange share: whether and when it is aggregated, its gates and its data.
 */
#ifndef ORRERY_MPI_COLL_AGGREGATE_MEETING_H
#define ORRERY_MPI_COLL_AGGREGATE_MEETING_H

#include "mpi/coll/aggregate/outline.h"

struct meeting;

/*
 * All the communicator's ranks must join, and leave. The task must last as long as the schedule.
 * `block_bytes` is the size of every block that this rank sends or receives, or else 0.
 */
struct meeting *meeting_join(struct schedule *schedule, const struct task *task,
                             const struct pattern *pattern, MPI_Count block_bytes);
void meeting_leave(struct meeting *meeting, struct schedule *schedule);

/*
 * Each rank asks before each round of single messages. Gives the outline if the aggregate takes
 * over from this round on, as it then does for all. Otherwise NULL.
 */
const struct outline *meeting_takes_over(struct meeting *meeting, const struct schedule *schedule,
                                         int round);

/* For an outline that is relayed. */
struct relay *meeting_relay(const struct meeting *meeting);

/* These make a round that ends when the rest of the rank's cohort have made theirs. */
void meeting_await_start(struct meeting *meeting, struct schedule *schedule);

/* It also waits until all have joined. The rank then has its data. */
void meeting_await_end(struct meeting *meeting, struct schedule *schedule);

#endif
