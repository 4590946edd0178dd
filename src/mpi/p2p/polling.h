/* The time that calls which look without waiting are charged. */
#ifndef ORRERY_MPI_P2P_POLLING_H
#define ORRERY_MPI_P2P_POLLING_H

#include "mpi/rank.h"

/* Each has its own count of failures. */
enum poll_kind {
    POLL_TEST,
    POLL_TESTANY,
    POLL_IPROBE,
    POLL_KINDS
};

/* Charges one look, which costs more after each failure in a row, and catches up. */
void poll_begin(struct rank *self, enum poll_kind kind);
void poll_end(struct rank *self, enum poll_kind kind, bool succeeded);

#endif
