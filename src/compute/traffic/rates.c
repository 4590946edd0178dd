#include "compute/traffic/rates.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/probe.h"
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
    const void *caller;
    uintptr_t depth;
    double length_class, cache_bytes;
};

struct habit {
    double probes;
    double rate; /* in bytes a second of this machine */
};

static struct map habits;
static bool are_probed;

/* A lone core that is no faster than this machine's has already waited for its memory. */
static double cache_of(const struct process *self)
{
    const struct core *core = core_at(self->index);
    const struct node *node = core->node;

    if (!has_limited_memory(self))
        return -1;
    if (has_team(self))
        return node->spec->cache_size * node->spec->caches / node->core_count;
    if (node->residents == 1 && burst_scale(self) >= 1)
        return -1;
    return node->spec->cache_size / node->cache_residents[core->cache];
}

static void learn(struct habit *habit, const struct process *self, struct probe_tally tally)
{
    double sum = tally.streamed;
    double remembered = fmin(habit->probes, fmax(PROBES_REMEMBERED - tally.count, 0));

    if (tally.perhaps_streamed > 0)
        sum += tally.perhaps_streamed *
               traffic_miss_rate(core_at(self->index), job_peak_bytes() / (double)process_count());
    habit->probes = remembered + tally.count;
    habit->rate = (remembered * habit->rate + sum) / habit->probes;
}

/* In bytes copied, for a second of the burst on this machine. */
static double probed_rate(const struct process *self, const struct burst_record *burst)
{
    struct probe_tally tally = probes_collect();

    if (burst->cpu_seconds < SHORTEST_PROBED)
        return 0;

    const struct kind kind = {burst->caller,
                              (uintptr_t)__builtin_frame_address(0) -
                                  (uintptr_t)self->thread.context.stack.bottom,
                              floor(log2(burst->cpu_seconds) / 2), cache_of(self)};
    struct habit *habit = map_get(&habits, &kind, sizeof kind);

    if (!habit && tally.count > 0)
        habit = *map_slot(&habits, &kind, sizeof kind) = allocate_zeroed(1, sizeof *habit);
    if (tally.count > 0)
        learn(habit, self, tally);
    return habit ? habit->rate / MOVES_IN_A_COPY : 0;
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
    const struct node_spec *spec = core_at(self->index)->node->spec;

    if (settings.memory_traffic > 0)
        return settings.memory_traffic / MOVES_IN_A_COPY * burst->cpu_seconds * burst_scale(self);
    if (!burst->caller)
        return 0;
    if (!are_probed) {
        warn_of_unprobed(self, burst);
        return 0;
    }
    /* This machine's larger share of cache may have fed it faster than memory ever could. */
    return fmin(probed_rate(self, burst), most_for_core(spec)) * burst->cpu_seconds;
}

void rates_start(void)
{
    are_probed = settings.memory_traffic < 0 && probes_start(cache_of);
}
