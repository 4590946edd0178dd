#include "observe/survey/conduct.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/comm/comm.h"
#include "mpi/core/news.h"
#include "mpi/p2p/transfer.h"
#include "observe/analysis/places.h"
#include "settings/settings.h"

static struct sparse_array conducts;

static struct conduct *conduct_of_rank(const struct rank *rank)
{
    return sparse_array_at(&conducts, rank->process.index);
}

static uint64_t digest_with(uint64_t digest, uint64_t word)
{
    return hash_word(hash_word(digest + 1) ^ word);
}

static void note(struct conduct *conduct, uint64_t deed)
{
    conduct->in_order = digest_with(conduct->in_order, deed);
    conduct->in_any_order += hash_word(deed);
}

static void on_call(struct rank *rank, const char *name, uintptr_t site)
{
    uint64_t deed = 0;

    (void)site;
    /* Only timing decides how often these are called. */
    if (call_polls(name) || strcmp(name, "MPI_Waitsome") == 0)
        return;
    for (; *name; name++)
        deed = digest_with(deed, (unsigned char)*name);
    note(conduct_of_rank(rank), deed);
    conduct_of_rank(rank)->calls++;
}

static void on_send(const struct message *message, double date, int mode, bool is_blocking)
{
    (void)date, (void)mode, (void)is_blocking;
    if (message->entry.envelope.context % CHANNELS == CHANNEL_USER)
        note(conduct_of_rank(message->from),
             digest_with(message->to->process.index, message->bytes));
}

/* All that travels, for collectives and windows too, in an order that timing decides. */
static void on_departure(const struct passage *passage)
{
    struct conduct *conduct = conduct_of_rank(passage->from);

    conduct->in_any_order += digest_with(passage->to->process.index, (uint64_t)passage->bytes);
    conduct->messages++;
    conduct->bytes += passage->bytes;
}

void conduct_watch(void)
{
    static struct observer observer = {
        .call_begun = on_call, .send_posted = on_send, .departed = on_departure};

    conducts = sparse_array_create(MOST_RANKS, sizeof(struct conduct));
    observers_add(&observer);
}

const struct conduct *conduct_of(int rank)
{
    return sparse_array_at(&conducts, rank);
}
