/* How a message gets going where nodes are modelled. Nothing here suspends. */
#ifndef ORRERY_MPI_P2P_PASSAGE_H
#define ORRERY_MPI_P2P_PASSAGE_H

#include "model/node/messages.h"
#include "mpi/p2p/transfer.h"

/* Whether the node makes such a message wait for its receive, whatever the thresholds. */
static inline bool passage_needs_receiver(const struct rank *from, const struct rank *to,
                                          MPI_Count bytes)
{
    return UNLIKELY((double)bytes >= nodes_least_eager_limit) &&
           node_copy_needs_receiver(core_at(from->process.index), core_at(to->process.index),
                                    (double)bytes);
}

/* What each end spends on a message within a node, if the node says. Otherwise 0. */
double passage_find_overhead(const struct message *message);

static inline double passage_overhead(const struct message *message)
{
    return UNLIKELY(nodes_have_message_overheads) ? passage_find_overhead(message) : 0;
}

/* At the engine's date, for a message that waits for its receive: the handshake begins. */
void passage_announce(struct message *message);

/* The seconds of each of its two legs, or 0 if it has none. */
double passage_handshake_leg(const struct message *message);

/* For an eager message when it is offered, and for any other when it is matched. */
void passage_launch(struct message *message, void (*arrived)(struct transfer *transfer));

/* What it takes to copy an eager message into shared memory, or out of it. Otherwise 0. */
double passage_copy_seconds(const struct message *message);

#endif
