/* What the protocol makes of a non-blocking send and its receive, for those who work it out. */
#ifndef ORRERY_MPI_P2P_COSTS_H
#define ORRERY_MPI_P2P_COSTS_H

#include "mpi/core/rank.h"

/* In seconds. The passage itself is the network's. */
struct transfer_costs {
    double sender, receiver; /* overheads */
    double handshake_leg;    /* of the two that come first, unless it is eager */
    bool is_eager, holds_sender;
};

struct transfer_costs transfer_costs(struct rank *from, struct rank *to, MPI_Count bytes);

#endif
