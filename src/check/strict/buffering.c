#include "check/strict/buffering.h"

#include "base/map.h"
#include "base/message.h"
#include "check/strict/findings.h"
#include "debug/source.h"
#include "mpi/comm/comm.h"

enum {
    MOST_SHOWN = 4
};

/* By the address of the send, which keeps its entry until another is made there. */
static struct map denied;

void buffering_start(void)
{
    settings.barrier_collectives |= checks_for(CHECK_BUFFERING);
}

enum send_mode buffering_deny(const struct send *send, MPI_Count bytes, enum send_mode mode)
{
    bool is_denied = mode == SEND_STANDARD && bytes > 0 && checks_for(CHECK_BUFFERING);

    *map_slot(&denied, &send, sizeof send) = is_denied ? &denied : NULL;
    return is_denied ? SEND_SYNCHRONOUS : mode;
}

bool buffering_was_denied(const struct message *message)
{
    return message->entry.envelope.context % CHANNELS == CHANNEL_USER && message->holds_sender &&
           message->send && map_get(&denied, &message->send, sizeof message->send) &&
           (double)message->bytes < settings.detached_threshold;
}

void buffering_explain(void)
{
    size_t count = 0;

    if (!checks_for(CHECK_BUFFERING))
        return;
    for (size_t i = 0; i < process_count(); i++) {
        LIST_EACH (node, &rank_at((int)i)->unexpected.entries) {
            const struct message *message = CONTAINER_OF(node, struct message, entry.in_queue);

            if (buffering_was_denied(message) && ++count <= MOST_SHOWN)
                say("  only buffering would let rank %d go on: it sends %lld bytes to rank %zu, "
                    "from %s",
                    message->from->process.index, (long long)message->bytes, i,
                    source_describe(message->declaration.site));
        }
    }
    if (count > MOST_SHOWN)
        say("  and so for %zu more sends", count - MOST_SHOWN);
    say("  -check buffers nothing: a send waits for its receive, and a collective for all its "
        "ranks, as they may in any MPI");
    finding_say_way_past(CHECK_BUFFERING);
}
