#include "observe/analysis/causes.h"

#include "base/memory.h"
#include "observe/analysis/regions.h"
#include "observe/analysis/wording.h"
#include "process/process.h"

#include <stdlib.h>

enum {
    FREE_STEPS = 1 << 14,
    /* After those, each step that is followed is paid for by this many waits that are not. */
    WAITS_PER_STEP = 16,
    NO_RANK = -1
};

/* A rank stands out with this share of the blame, and this many times an even one. */
static const double NOTABLE_SHARE = 0.2, NOTABLE_MULTIPLE = 1.5;

struct blame {
    const struct account *place;
    intptr_t rank;
    double seconds;
};

static struct ledger_of_waits {
    uint64_t waits, steps_followed;
    double seconds;
    double unfollowed, next_sample; /* seconds */
    double weight;                  /* of each second of the wait that is being followed */
    struct map by_culprit;
    struct roster blames;
} ledgers[ACTIVITIES];

static struct blame *blame_in(struct map *map, struct roster *blames, struct blame culprit)
{
    void **slot = map_slot(map, &culprit, offsetof(struct blame, seconds));

    if (!*slot)
        *slot = roster_add(blames, duplicate(&culprit, 1, sizeof culprit));
    return *slot;
}

static void blame_step(void *context, const struct spending *spending, double seconds)
{
    struct ledger_of_waits *ledger = context;
    struct blame culprit = {spending->place, spending->is_network ? NO_RANK : spending->rank, 0};

    blame_in(&ledger->by_culprit, &ledger->blames, culprit)->seconds += ledger->weight * seconds;
}

void causes_note_wait(enum activity kind, const struct moment *chain, double start, double end)
{
    struct ledger_of_waits *ledger = &ledgers[kind];

    ledger->waits++;
    ledger->seconds += end - start;
    ledger->unfollowed += end - start;
    if (ledger->unfollowed < ledger->next_sample)
        return;
    ledger->weight = ledger->unfollowed / (end - start);
    ledger->unfollowed = 0;

    size_t steps = moment_retrace(chain, start, end, blame_step, ledger);
    ledger->steps_followed += steps;
    if (ledger->steps_followed < FREE_STEPS)
        return;

    /* At random, as a fixed gap would follow the program's own period. */
    double waits = (double)(hash_word(ledger->waits) % (2 * steps * WAITS_PER_STEP + 1));
    ledger->next_sample = waits * ledger->seconds / (double)ledger->waits;
}

static const struct account *kept_place(const struct account *place)
{
    if (!place)
        return NULL;
    if (place->region)
        return &place->region->kept->account;
    return place->kind == PATH_NETWORK ? &place->site->kept->in_network
                                       : &place->site->kept->in_call;
}

/* Of that rank's blames, or of all. */
static struct blame heaviest_place(const struct roster *blames, int rank)
{
    struct map by_place = {0};
    struct roster sums = {0};
    struct blame heaviest = {0};

    for (size_t i = 0; i < blames->count; i++) {
        const struct blame *blame = blames->items[i];
        if (rank != NO_RANK && blame->rank != rank)
            continue;

        struct blame *sum =
            blame_in(&by_place, &sums, (struct blame){kept_place(blame->place), rank, 0});
        sum->seconds += blame->seconds;
        if (sum->seconds > heaviest.seconds)
            heaviest = *sum;
    }
    map_destroy(&by_place, free);
    free(sums.items);
    return heaviest;
}

struct cause cause_of_waits(enum activity kind)
{
    const struct roster *blames = &ledgers[kind].blames;
    double *of_rank = allocate_zeroed(process_count(), sizeof *of_rank);
    double total = 0;
    double in_network = 0;
    int worst = 0;

    for (size_t i = 0; i < blames->count; i++) {
        const struct blame *blame = blames->items[i];

        total += blame->seconds;
        *(blame->rank == NO_RANK ? &in_network : &of_rank[blame->rank]) += blame->seconds;
        if (blame->rank != NO_RANK && of_rank[blame->rank] > of_rank[worst])
            worst = (int)blame->rank;
    }

    double share = share_of(of_rank[worst], total);
    bool stands_out = of_rank[worst] > in_network && share >= NOTABLE_SHARE &&
                      share * (double)process_count() >= NOTABLE_MULTIPLE;
    free(of_rank);
    if (stands_out)
        return (struct cause){worst, heaviest_place(blames, worst).place, share};

    struct blame heaviest = heaviest_place(blames, NO_RANK);
    return (struct cause){NO_RANK, heaviest.place, share_of(heaviest.seconds, total)};
}
