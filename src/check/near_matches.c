#include "check/near_matches.h"

#include "base/message.h"
#include "debug/source.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/exchange.h"

#include <stdio.h>

enum {
    MOST_SHOWN = 4,
    MOST_COMPARED = 1 << 12, /* for each rank */
    LONGEST_DIFFERENCE = 100
};

/* What a receive or a probe asks for. */
struct wish {
    const struct comm *comm; /* NULL if it is not known */
    int sender, tag;         /* a process and a tag; each is negative for any */
};

struct search {
    const struct message *found;
    struct wish wish;
    int compared;
};

static bool has_tag(const struct wish *wish, const struct message *message)
{
    return wish->tag < 0 || wish->tag == message->entry.envelope.tag;
}

static bool is_near(const struct wish *wish, const struct message *message)
{
    unsigned context = message->entry.envelope.context;

    if (context % CHANNELS != CHANNEL_USER ||
        (wish->sender >= 0 && wish->sender != message->from->process.index))
        return false;
    return !wish->comm || has_tag(wish, message) != (wish->comm->context == context);
}

static void try_wish(struct search *search, struct rank *rank, struct wish wish)
{
    LIST_EACH (node, &rank->unexpected.entries) {
        const struct message *message = CONTAINER_OF(node, struct message, entry.in_queue);

        if (search->found || ++search->compared > MOST_COMPARED)
            return;
        if (is_near(&wish, message))
            *search = (struct search){message, wish, search->compared};
    }
}

static struct wish wish_of(const struct request *request, const struct envelope *pattern)
{
    struct wait_report report = {0};

    describe_pattern(request_comm(request), pattern, &report);
    return (struct wish){request_comm(request), report.peer, report.tag};
}

static struct search search_rank(struct rank *rank)
{
    struct search search = {0};
    struct wait_report report;

    LIST_EACH (node, &rank->posted.entries) {
        const struct receive *receive = CONTAINER_OF(node, struct receive, entry.in_queue);

        if (receive->site && receive->entry.envelope.context % CHANNELS == CHANNEL_USER)
            try_wish(&search, rank, wish_of(&receive->request, &receive->entry.envelope));
    }
    for (const struct probe *probe = rank->probes; probe; probe = probe->next)
        if (probe->pattern.context % CHANNELS == CHANNEL_USER)
            try_wish(&search, rank, wish_of(&probe->request, &probe->pattern));

    /* A probe that only looks is in no list. */
    rank_describe_wait(&rank->process, &report);
    if (report.call && report.has_tag &&
        (strcmp(report.call, "MPI_Iprobe") == 0 || strcmp(report.call, "MPI_Improbe") == 0))
        try_wish(&search, rank, (struct wish){NULL, report.peer, report.tag});
    return search;
}

static void show(const struct message *message, const struct wish *wish)
{
    char difference[LONGEST_DIFFERENCE] = "on another communicator";

    if (!has_tag(wish, message))
        snprintf(difference, sizeof difference, "with tag %d, not %d", message->entry.envelope.tag,
                 wish->tag);
    say("  near match: rank %d has a message waiting from rank %d, but %s; sent from %s",
        message->to->process.index, message->from->process.index, difference,
        source_describe(message->declaration.site));
}

void near_matches_report(void)
{
    size_t count = 0;

    for (size_t i = 0; i < process_count(); i++) {
        struct rank *rank = rank_at((int)i);

        if (rank->process.thread.state == THREAD_ENDED || list_is_empty(&rank->unexpected.entries))
            continue;

        struct search search = search_rank(rank);
        if (search.found && ++count <= MOST_SHOWN)
            show(search.found, &search.wish);
    }
    if (count > MOST_SHOWN)
        say("  and near matches in %zu more ranks", count - MOST_SHOWN);
}
