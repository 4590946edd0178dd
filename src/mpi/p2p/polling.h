/* The calls that look without waiting, as looks of compute/polling/look.h. These may suspend. */
#ifndef ORRERY_MPI_P2P_POLLING_H
#define ORRERY_MPI_P2P_POLLING_H

#include "mpi/core/rank.h"

/* Each has its own count of failures. Traces store these numbers. */
enum poll_kind {
    POLL_TEST,
    POLL_TESTANY,
    POLL_IPROBE,
    POLL_KINDS
};

/* Says whether what the call looks for is there. It may be asked again. NULL says that it is. */
typedef bool poll_function(void *subject);

/* For a struct request. */
bool poll_is_complete(void *request);

/* Charges one look at requests or messages, and returns what it finds. */
bool poll_look(struct rank *self, enum poll_kind kind, poll_function *finds, void *subject);

/* The same, at the cost of a test, for anything else. */
bool poll_look_untold(struct rank *self, poll_function *finds, void *subject);

/* On a modelled node: does what was waiting for the rank to look. */
void poll_make_progress(struct process *process);

#endif
