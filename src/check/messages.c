#include "check/messages.h"

#include "check/mismatch.h"
#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"

static void examine(const struct message *message, const struct receive *receive)
{
    const struct declaration *sent = &message->declaration;
    const struct buffer *room = &receive->buffer;
    const struct party from = {message->from->process.index, sent->site, "sends", sent->type,
                               message->bytes};
    const struct party to = {receive->request.owner->process.index, receive->site, "expects",
                             room->type, buffer_bytes(room)};
    bool is_collective = receive->entry.envelope.context % CHANNELS != CHANNEL_USER;

    if (mismatch_report_types(is_collective ? "a collective" : "a message", &from, &to))
        return;
    /* A message may be shorter than its buffer. One that is longer is the error handler's
     * business, but a fatal error will name the receiver alone. */
    if (is_collective && from.bytes != to.bytes)
        mismatch_report(false, &from, &to, "counts in a collective");
    else if (from.bytes > to.bytes && scope_is_fatal(receive->request.scope))
        mismatch_report(false, &from, &to, "counts in a message: it does not fit");
}

void mismatches_watch_messages(void)
{
    transfer_on_difference = examine;
}
