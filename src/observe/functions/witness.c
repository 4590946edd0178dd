#include "observe/functions/witness.h"

#include "base/memory.h"
#include "observe/functions/imprints.h"
#include "process/process.h"

#include <sys/param.h>

/* Seconds. Less between two polls is a wait, and no computation. */
static const double LONG_BURST = 20e-6;

/* The way from one of the witness's calls to the next. */
struct leg {
    const struct call_chain *after, *before;
    size_t common;
    bool ends_at_poll;
    struct leg *likely_next;
    struct stretch *stretches[]; /* by their lasting calls */
};

struct roster stretches;
int witness = -1;

static struct leg *latest_leg;
static double latest_return;
static struct imprint imprints[2];
static struct imprint *latest = &imprints[0], *spare = &imprints[1];

size_t common_calls(const struct call_chain *after, const struct call_chain *before)
{
    size_t common = 0;

    while (after && common + 1 < MIN(after->depth, before->depth) &&
           after->frames[after->depth - 1 - common] == before->frames[before->depth - 1 - common])
        common++;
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
    *leg = (struct leg){
        .after = after, .before = chain, .common = common, .ends_at_poll = call_polls(name)};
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

static void add_visit(struct leg *leg, size_t lasting_calls, double seconds)
{
    struct stretch **stretch = &leg->stretches[lasting_calls];

    if (!*stretch) {
        struct stretch first = {leg->after, leg->before, lasting_calls, 0, 0};

        *stretch = roster_add(&stretches, duplicate(&first, 1, sizeof first));
    }
    (*stretch)->visits++;
    (*stretch)->seconds += seconds;
}

void witness_begin_call(const struct call_chain *chain, const char *name, double date)
{
    struct leg *leg = leg_to(chain, name);
    struct imprint *now = spare;
    double seconds = MAX(date - latest_return, 0);

    if (seconds < LONG_BURST && leg->ends_at_poll && latest_leg && latest_leg->ends_at_poll)
        seconds = 0;
    now->depth = 0;
    if (chain->depth > 1)
        imprint_take(now, chain);

    bool are_known = latest->depth && now->depth;
    add_visit(leg, are_known ? imprints_agree(latest, now, leg->common) : leg->common, seconds);
    spare = latest;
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
