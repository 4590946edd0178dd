/*
 * A ring on hosts whose own messages meet no other. Each of those then takes a known time, and
 * their dates are worked out with no event. Only the messages between hosts are sent. It is exact.
 */
#ifndef ORRERY_MPI_COLL_AGGREGATE_RELAY_H
#define ORRERY_MPI_COLL_AGGREGATE_RELAY_H

#include "mpi/coll/aggregate/outline.h"

/* For the true rounds from that one on. The outline must outlast it. */
struct relay *relay_create(const struct outline *outline, int first_round);
void relay_destroy(struct relay *relay);

/* As a round_function. */
bool relay_round(struct relay *relay, struct schedule *schedule, const struct task *task);

#endif
