/* Whether what a message holds is what its receive expects. Nothing here suspends. */
#ifndef ORRERY_CHECK_MESSAGES_H
#define ORRERY_CHECK_MESSAGES_H

#include "mpi/p2p/transfer.h"

void mismatch_examine(const struct declaration *sent, const struct rank *sender, MPI_Count bytes,
                      const struct receive *receive);

/* The usual message, which fills a buffer of its own type, costs a few comparisons. */
static inline void mismatch_check_message(const struct declaration *sent, const struct rank *sender,
                                          MPI_Count bytes, const struct receive *receive)
{
    if (sent->type != receive->buffer.type || bytes != buffer_bytes(&receive->buffer))
        mismatch_examine(sent, sender, bytes, receive);
}

#endif
