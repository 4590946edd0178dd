#include "check/strict/endings.h"

#include "check/strict/loans.h"
#include "check/strict/order.h"
#include "check/strict/per_rank.h"
#include "check/strict/windows.h"
#include "mpi/comm/comm.h"
#include "mpi/core/observers.h"

/* For each rank: an active receive that it has freed, with no call since to say how it ended. */
static struct per_rank abandoned;

static struct deed *abandoned_by(const struct rank *rank)
{
    return per_rank_at(&abandoned, rank, sizeof(struct deed));
}

static void on_request_freed(const struct request *request)
{
    const struct deed *receive = loans_filler_for(request);

    if (receive && !request->is_cancelled)
        *abandoned_by(request->owner) = *receive;
}

static void on_call_begun(struct rank *rank, const char *name, uintptr_t site)
{
    struct deed *receive = abandoned_by(rank);

    (void)site;
    if (receive->call && strcmp(name, "MPI_Finalize") == 0 && checks_for(CHECK_ENDINGS))
        finding_note(CHECK_ENDINGS, receive, NULL,
                     "unfinished operation: this %s was freed, and nothing tells that it was "
                     "complete before MPI_Finalize",
                     receive->call);
    receive->call = NULL;
}

static void on_call_ended(struct rank *rank)
{
    if (rank->phase != AFTER_FINALIZE || rank->users > 0)
        return;
    loans_conclude(rank);
    windows_conclude(rank);
}

void endings_watch(void)
{
    static struct observer observer = {.call_begun = on_call_begun,
                                       .call_ended = on_call_ended,
                                       .request_freed = on_request_freed};

    observers_add(&observer);
}

void endings_report_unreceived(void)
{
    order_release_all();
    for (size_t i = 0; i < process_count() && checks_for(CHECK_ENDINGS); i++) {
        LIST_EACH (node, &rank_at((int)i)->unexpected.entries) {
            const struct message *message = CONTAINER_OF(node, struct message, entry.in_queue);
            const struct deed deed = {message->from->process.index, "a send",
                                      message->declaration.site};

            if (message->entry.envelope.context % CHANNELS == CHANNEL_USER)
                finding_note(CHECK_ENDINGS, &deed, NULL,
                             "unreceived message: %lld bytes for rank %zu, with tag %d",
                             (long long)message->bytes, i, message->entry.envelope.tag);
        }
    }
}
