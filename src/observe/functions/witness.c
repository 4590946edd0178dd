#include "observe/functions/witness.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "debug/backtrace.h"
#include "process/process.h"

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

/* The way from one of the witness's calls to the next. */
struct leg {
    const struct call_chain *after, *before;
    size_t common;
    bool ends_at_poll;
    bool was_compared;    /* by snapshots at both ends */
    size_t lasting_calls; /* as they last showed */
    /* For each chain, how many calls in a row no computation has followed. */
    unsigned *idle_after, *idle_before;
    struct leg *likely_next;
    struct stretch *stretches[]; /* by their lasting calls */
};

struct roster stretches;
int witness = -1;

static struct leg *latest_leg;
static double latest_return;
static struct snapshot latest;

size_t common_calls(const struct call_chain *after, const struct call_chain *before)
{
    size_t common = 0;

    while (after && common + 1 < MIN(after->depth, before->depth) &&
           after->frames[after->depth - 1 - common] == before->frames[before->depth - 1 - common])
        common++;
    return common;
}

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

static COLD struct leg *look_up_leg(const struct call_chain *chain, const char *name)
{
    static struct map leg_of_chains;
    const struct call_chain *after = latest_leg ? latest_leg->before : NULL;
    const struct call_chain *key[] = {after, chain};
    void **slot = map_slot(&leg_of_chains, key, sizeof key);

    if (*slot)
        return *slot;

    size_t common = common_calls(after, chain);
    struct leg *leg = *slot = allocate_zeroed(1, sizeof *leg + (common + 1) * sizeof(void *));
    *leg = (struct leg){.after = after,
                        .before = chain,
                        .common = common,
                        .ends_at_poll = call_polls(name),
                        .lasting_calls = common,
                        .idle_after = idle_calls_of(after),
                        .idle_before = idle_calls_of(chain)};
    return leg;
}

static struct leg *leg_to(const struct call_chain *chain, const char *name)
{
    if (!latest_leg)
        return look_up_leg(chain, name);
    if (!latest_leg->likely_next || latest_leg->likely_next->before != chain)
        latest_leg->likely_next = look_up_leg(chain, name);
    return latest_leg->likely_next;
}

/* Where the outcome has varied, snapshots must go on. */
static void compare(struct leg *leg, const struct snapshot *then, const struct snapshot *now)
{
    size_t lasting = first_difference(then, now, leg->common);

    if (leg->was_compared && lasting != leg->lasting_calls)
        *leg->idle_after = 0;
    leg->was_compared = true;
    leg->lasting_calls = lasting;
}

static void add_visit(struct leg *leg, double seconds)
{
    struct stretch **stretch = &leg->stretches[leg->lasting_calls];

    if (!*stretch) {
        struct stretch first = {leg->after, leg->before, leg->lasting_calls, 0, 0};

        *stretch = roster_add(&stretches, duplicate(&first, 1, sizeof first));
    }
    (*stretch)->visits++;
    (*stretch)->seconds += seconds;
}

void witness_begin_call(const struct call_chain *chain, const char *name, double date)
{
    static struct snapshot now;
    struct leg *leg = leg_to(chain, name);
    double seconds = MAX(date - latest_return, 0);

    if (seconds >= LONG_BURST)
        *leg->idle_after = 0;
    else if (leg->ends_at_poll && latest_leg && latest_leg->ends_at_poll)
        seconds = 0; /* a wait is no computation */

    bool is_wanted_next = chain->depth > 1 && (*leg->idle_before)++ < PATIENCE;
    now.depth = 0;
    if (is_wanted_next || (latest.depth && leg->common > 0))
        take_snapshot(&now, chain);
    if (latest.depth && now.depth)
        compare(leg, &latest, &now);
    add_visit(leg, seconds);
    latest.depth = 0;
    if (is_wanted_next)
        latest = now;
    latest_leg = leg;
}

void witness_end_call(double date)
{
    latest_return = date;
}

void witness_start(void)
{
    /* The first often has other work. */
    witness = (int)(process_count() / 2);
}
