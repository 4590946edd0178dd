#include "observe/functions/witness.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "debug/backtrace.h"
#include "mpi/core/observers.h"
#include "observe/analysis/ranks.h"

#include <sys/param.h>

enum {
    MOST_FRAMES = 48,
    /* Reading registers is slow, so it stops after so many calls that no computation follows. */
    PATIENCE = 64
};

/* Seconds. */
static const double LONG_BURST = 20e-6;

struct snapshot {
    size_t depth; /* 0 if none was taken */
    uint64_t digests[MOST_FRAMES];
};

struct roster stretches;

static int witness;
static double computed;
static struct snapshot latest;

size_t region_common_calls(const struct region *region)
{
    const struct call_chain *after = region->after;
    const struct call_chain *before = region->before;
    size_t common = 0;

    while (after && common + 1 < MIN(after->depth, before->depth) &&
           after->frames[after->depth - 1 - common] == before->frames[before->depth - 1 - common])
        common++;
    return common;
}

/* How many calls in a row of this chain no computation has followed. */
static unsigned *idle_calls_of(const struct call_chain *chain)
{
    static struct word_map counts;
    void **slot = word_map_slot(&counts, (uintptr_t)chain + 1);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(unsigned));
    return *slot;
}

static void take_snapshot(struct snapshot *snapshot, const struct call_chain *chain)
{
    snapshot->depth = backtrace_digest_registers(snapshot->digests, MOST_FRAMES);
    if (snapshot->depth != chain->depth)
        snapshot->depth = 0;
}

static size_t first_difference(const struct snapshot *then, const struct snapshot *now,
                               size_t common)
{
    for (size_t level = 0; level < common; level++)
        if (then->digests[then->depth - 1 - level] != now->digests[now->depth - 1 - level])
            return level;
    return common;
}

/* Without snapshots, it is as it was with them. Where that has varied, they must go on. */
static size_t lasting_calls(const struct region *region, const struct snapshot *then,
                            const struct snapshot *now)
{
    static struct word_map by_region; /* the latest that was seen, plus one */
    size_t common = region_common_calls(region);
    size_t known = (size_t)word_map_get(&by_region, (uintptr_t)region);

    if (!then->depth || !now->depth)
        return known ? known - 1 : common;

    size_t lasting = first_difference(then, now, common);
    if (known && lasting != known - 1)
        *idle_calls_of(region->after) = 0;
    *word_map_slot(&by_region, (uintptr_t)region) = (void *)(lasting + 1);
    return lasting;
}

static void add_visit(const struct region *region, size_t lasting, double seconds)
{
    static struct word_map by_key;
    void **slot = word_map_slot(&by_key, (uint64_t)region->id * (MOST_FRAMES + 1) + lasting);

    if (!*slot)
        *slot = roster_add(&stretches, duplicate(&(struct stretch){region, lasting, 0, 0}, 1,
                                                 sizeof(struct stretch)));

    struct stretch *stretch = *slot;
    stretch->visits++;
    stretch->seconds += seconds;
}

static void on_call(struct rank *rank, const char *name, uintptr_t site)
{
    static struct snapshot now;

    (void)name, (void)site;
    if (rank->process.index != witness || rank->caller != &rank->main_thread)
        return;

    const struct rank_profile *profile = profile_of(witness);
    const struct region *region = profile->last_region;
    double seconds = profile->tally.seconds[COMPUTING] - computed;
    size_t common = region_common_calls(region);

    computed = profile->tally.seconds[COMPUTING];
    if (seconds >= LONG_BURST)
        *idle_calls_of(region->after) = 0;

    bool is_wanted_next =
        region->before->depth > 1 && (*idle_calls_of(region->before))++ < PATIENCE;
    now.depth = 0;
    if (is_wanted_next || (latest.depth && common > 0))
        take_snapshot(&now, region->before);
    add_visit(region, lasting_calls(region, &latest, &now), seconds);
    latest.depth = 0;
    if (is_wanted_next)
        latest = now;
}

void witness_start(void)
{
    static struct observer observer = {.call_begun = on_call};

    /* The first often has other work. */
    witness = (int)(process_count() / 2);
    observers_add(&observer);
}
