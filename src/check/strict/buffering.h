/* A correct program needs no buffering, so sends wait for their receives, and collectives for all.
 */
#ifndef ORRERY_CHECK_STRICT_BUFFERING_H
#define ORRERY_CHECK_STRICT_BUFFERING_H

#include "mpi/p2p/transfer.h"

void buffering_start(void);

/* The mode that a program's send gets. An empty one has nothing to buffer, and keeps its own. */
enum send_mode buffering_deny(const struct send *send, MPI_Count bytes, enum send_mode mode);

/* Whether its sender waits only because of that. */
bool buffering_was_denied(const struct message *message);

/* For a deadlock: names the sends that a real MPI would have buffered. */
void buffering_explain(void);

#endif
