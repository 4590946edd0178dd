#include "compute/traffic/rates.h"

#include "base/map.h"
#include "base/memory.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/reuse.h"
#include "compute/traffic/unseen.h"
#include "settings/settings.h"

#include <math.h>

enum {
    /* Older probes fade, as a program's habits may change. */
    PROBES_REMEMBERED = 64,
    /* The node's bandwidths count bytes copied, each of which is read and written. */
    MOVES_IN_A_COPY = 2,
};

/* Seconds. A burst between these is brief: it passes a probe's marks, and holds no window. */
static const double SHORTEST_PROBED = 1e-6, LONGEST_BRIEF = 50e-6;

/* A line that a long burst has not used again is likely to be lost. A brief one shows nothing. */
static const double MISSED_IF_LONG = 1, MISSED_IF_BRIEF = 0;

/* Bursts that end at one call, at one depth of the stack, and last about as long, are alike. */
struct kind {
    uintptr_t site, stack_level;
    double length_class; /* -INFINITY for brief ones */
    double cache_bytes;
};

struct habit {
    double probes;
    double streamed, perhaps_streamed; /* means, in bytes a second of this machine */
    double most_missed;                /* of the latter, as all of a rank's memory would be */
    double peak;
    double usual_seconds; /* of all bursts that end at the call; kept with its brief ones */
    struct reuse reuse;
};

static struct map habits;
static bool are_probed;

static double cache_of(const struct process *self)
{
    const struct core *core = core_at(self->index);
    const struct node *node = core->node;

    if (!has_limited_memory(self))
        return -1;
    if (has_team(self))
        return node->spec->cache_size * node->spec->caches / node->core_count;
    return node->spec->cache_size / node->cache_residents[core->cache];
}

static void learn(struct habit *habit, const struct process *self, struct probe_tally tally,
                  double haste)
{
    double remembered = fmin(habit->probes, fmax(PROBES_REMEMBERED - tally.count, 0));

    unseen_note_probes(self, &tally);
    tally_doubt_highest(&tally, &habit->peak);
    habit->probes = remembered + tally.count;
    habit->streamed = (remembered * habit->streamed + haste * tally.streamed) / habit->probes;
    habit->perhaps_streamed =
        (remembered * habit->perhaps_streamed + haste * tally.perhaps_streamed) / habit->probes;
    if (tally.perhaps_streamed > 0)
        habit->most_missed = most_missed_by(self);
    if (tally.open_watch.address && habit->most_missed > 0)
        reuse_follow(self, tally.open_watch, &habit->reuse);
}

/* Until lines have been followed, `presumed` of them count as missed. */
static double rate_of(const struct habit *habit, double presumed)
{
    double missed = (habit->reuse.missed + presumed) / (habit->reuse.followed + 1);

    return habit->streamed + habit->perhaps_streamed * fmin(missed, habit->most_missed);
}

static struct kind kind_of(const struct process *self, const struct burst_record *burst,
                           double length_class)
{
    return (struct kind){process_site(self, burst->caller), process_stack_level(self), length_class,
                         cache_of(self)};
}

static struct habit *claim_habit(struct kind kind)
{
    void **slot = map_slot(&habits, &kind, sizeof kind);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct habit));
    return *slot;
}

/* The start of a probe makes such a burst several times as long, so its own length is of no use. */
static double bytes_of_brief_and_probed(const struct process *self, struct habit *habit)
{
    struct probe_tally tally = probes_collect(habit->usual_seconds);

    /* One such probe gives anything up to twice the rate, and so a poor idea of the cache's life.
     */
    if (habit->perhaps_streamed > 0)
        tally.open_watch.seconds *= tally.perhaps_streamed / habit->perhaps_streamed;
    learn(habit, self, tally, 1);
    return rate_of(habit, MISSED_IF_BRIEF) * habit->usual_seconds;
}

static double bytes_of_long(const struct process *self, const struct burst_record *burst)
{
    const struct kind kind = kind_of(self, burst, floor(log2(burst->cpu_seconds) / 2));
    struct probe_tally tally = probes_collect(0);

    /* A burst that is charged less than it took has moved its bytes in that time. */
    if (tally.count > 0)
        learn(claim_habit(kind), self, tally, fmax(1, burst->raw_seconds / burst->cpu_seconds));

    const struct habit *habit = map_get(&habits, &kind, sizeof kind);
    return habit ? rate_of(habit, MISSED_IF_LONG) * burst->cpu_seconds : 0;
}

static double probed_bytes(const struct process *self, const struct burst_record *burst)
{
    const double weight_of_latest = 0.125;
    double seconds = burst->cpu_seconds;

    if (seconds < SHORTEST_PROBED) {
        probes_collect(0);
        return 0;
    }

    struct habit *brief = claim_habit(kind_of(self, burst, -INFINITY));
    double usual = brief->usual_seconds;
    if (probe_is_marking() && usual > 0 && usual < LONGEST_BRIEF)
        return bytes_of_brief_and_probed(self, brief);
    brief->usual_seconds += (usual > 0 ? weight_of_latest : 1) * (seconds - usual);
    if (seconds >= LONGEST_BRIEF)
        return bytes_of_long(self, burst);
    probes_collect(0);
    return rate_of(brief, MISSED_IF_BRIEF) * seconds;
}

double rates_bytes_of(const struct process *self, const struct burst_record *burst)
{
    if (settings.memory_traffic > 0)
        return settings.memory_traffic / MOVES_IN_A_COPY * burst->cpu_seconds * burst_scale(self);
    reuse_look(self, burst->caller ? burst->cpu_seconds : INFINITY);
    if (!burst->caller)
        return 0;
    if (!are_probed) {
        if (burst->cpu_seconds >= LONGEST_BRIEF && has_limited_memory(self))
            unseen_note_unprobed(burst->cpu_seconds);
        return 0;
    }
    return probed_bytes(self, burst) / MOVES_IN_A_COPY;
}

void rates_start(void)
{
    are_probed = settings.memory_traffic < 0 && probes_start(cache_of);
}
