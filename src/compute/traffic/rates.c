#include "compute/traffic/rates.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/reuse.h"
#include "process/peak_memory.h"
#include "settings/settings.h"

#include <math.h>

enum {
    /* Older probes fade, as a program's habits may change. */
    PROBES_REMEMBERED = 64,
    /* The node's bandwidths count bytes copied, each of which is read and written. */
    MOVES_IN_A_COPY = 2,
};

/* Seconds. No probe ends within a shorter burst. */
static const double SHORTEST_PROBED = 50e-6;

/* Seconds of such bursts. */
static const double LEAST_WORTH_WARNING = 0.02;

/* Bursts that end at one call, at one depth of the stack, and last about as long, are alike. */
struct kind {
    uintptr_t site, stack_level;
    double length_class, cache_bytes;
};

struct habit {
    double probes;
    double streamed, perhaps_streamed; /* means, in bytes a second of this machine */
    double most_missed;                /* of the latter, as all of a rank's memory would be */
    double peak;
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

    tally_doubt_highest(&tally, &habit->peak);
    habit->probes = remembered + tally.count;
    habit->streamed = (remembered * habit->streamed + haste * tally.streamed) / habit->probes;
    habit->perhaps_streamed =
        (remembered * habit->perhaps_streamed + haste * tally.perhaps_streamed) / habit->probes;
    if (tally.perhaps_streamed > 0)
        habit->most_missed =
            traffic_miss_rate(core_at(self->index), job_peak_bytes() / (double)process_count());
    if (tally.open_watch.address && habit->most_missed > 0)
        reuse_follow(self, tally.open_watch, &habit->reuse);
}

/* Until lines have been followed, all count as missed. */
static double rate_of(const struct habit *habit)
{
    double missed = (habit->reuse.missed + 1) / (habit->reuse.followed + 1);

    return habit->streamed + habit->perhaps_streamed * fmin(missed, habit->most_missed);
}

/* In bytes copied, for a second of the burst on this machine. */
static double probed_rate(const struct process *self, const struct burst_record *burst)
{
    struct probe_tally tally = probes_collect();

    if (burst->cpu_seconds < SHORTEST_PROBED)
        return 0;

    const struct kind kind = {process_site(self, burst->caller), process_stack_level(self),
                              floor(log2(burst->cpu_seconds) / 2), cache_of(self)};
    struct habit *habit = map_get(&habits, &kind, sizeof kind);

    if (!habit && tally.count > 0)
        habit = *map_slot(&habits, &kind, sizeof kind) = allocate_zeroed(1, sizeof *habit);
    /* A burst that is charged less than it took has moved its bytes in that time. */
    if (tally.count > 0)
        learn(habit, self, tally, fmax(1, burst->raw_seconds / burst->cpu_seconds));
    return habit ? rate_of(habit) / MOVES_IN_A_COPY : 0;
}

/* Once enough has been computed for that to matter. */
static void warn_of_unprobed(const struct process *self, const struct burst_record *burst)
{
    static double seconds;

    if (seconds >= LEAST_WORTH_WARNING || burst->cpu_seconds < SHORTEST_PROBED ||
        cache_of(self) < 0)
        return;
    seconds += burst->cpu_seconds;
    if (seconds >= LEAST_WORTH_WARNING)
        warn("the traffic of computation to memory cannot be measured on this machine, so a "
             "memory-bound program will scale too well. State it with "
             "--cfg=orrery/memory-traffic:RATE, which may be 0");
}

double rates_bytes_of(const struct process *self, const struct burst_record *burst)
{
    if (settings.memory_traffic > 0)
        return settings.memory_traffic / MOVES_IN_A_COPY * burst->cpu_seconds * burst_scale(self);
    reuse_look(self, burst->caller ? burst->cpu_seconds : INFINITY);
    if (!burst->caller)
        return 0;
    if (!are_probed) {
        warn_of_unprobed(self, burst);
        return 0;
    }
    return probed_rate(self, burst) * burst->cpu_seconds;
}

void rates_start(void)
{
    are_probed = settings.memory_traffic < 0 && probes_start(cache_of);
}
