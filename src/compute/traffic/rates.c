#include "compute/traffic/rates.h"

#include "base/averages.h"
#include "base/map.h"
#include "base/memory.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/probe.h"
#include "compute/traffic/reuse.h"
#include "compute/traffic/unseen.h"
#include "settings/settings.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* So many give a first idea. */
    FIRST_PROBES = 6,
    /* Older probes fade, as a program's habits may change. */
    PROBES_REMEMBERED = 64,
    /* The node's bandwidths count bytes copied, each of which is read and written. */
    MOVES_IN_A_COPY = 2,
    /* Each is four times as long as the last. */
    LENGTH_CLASSES = 12
};

/* Seconds. From this length up to a probe's window, a burst is brief. */
static const double SHORTEST_PROBED = 1e-6;

struct habit {
    double probes, failures, seconds_waited;
    double fresh, streamed, perhaps_streamed; /* means, in bytes a second of this machine */
    double most_missed;                       /* of the last, as all of a rank's memory would be */
    struct reuse reuse;
};

/* Bursts that end at one call, at one depth of the stack, and last about as long, are alike. */
struct site {
    double usual_seconds;
    struct habit brief, by_length[LENGTH_CLASSES];
};

static struct map sites;
static bool are_probed;

static double cache_of(const struct process *self)
{
    return has_limited_memory(self) ? cache_share_of(self) : -1;
}

static void learn(struct habit *habit, const struct process *self, struct probe_tally tally,
                  double haste)
{
    double remembered = fmin(habit->probes, fmax(PROBES_REMEMBERED - tally.count, 0));

    habit->probes = remembered + tally.count;
    habit->fresh = (remembered * habit->fresh + haste * tally.fresh) / habit->probes;
    habit->streamed = (remembered * habit->streamed + haste * tally.streamed) / habit->probes;
    habit->perhaps_streamed =
        (remembered * habit->perhaps_streamed + haste * tally.perhaps_streamed) / habit->probes;
    if (tally.perhaps_streamed > 0)
        habit->most_missed = most_missed_by(self);
    if (tally.open_line && habit->most_missed > 0)
        reuse_follow(self, tally.open_line, habit->fresh, &habit->reuse);
}

static void call_for_probes(struct habit *habit, double seconds)
{
    const double seconds_for_a_probe = 2e-3;

    habit->seconds_waited += seconds;
    if (habit->probes + habit->failures >= FIRST_PROBES ||
        habit->seconds_waited < seconds_for_a_probe)
        return;
    habit->seconds_waited = 0;
    probes_hasten();
}

/* Until lines have been followed, they count as missed if the burst alone overfills the cache. */
static double bytes_of(const struct habit *habit, const struct process *self, double seconds)
{
    const struct reuse *reuse = &habit->reuse;
    double missed = reuse->followed > 0 ? reuse->missed / reuse->followed
                                        : habit->fresh * seconds > cache_of(self);

    return (habit->streamed + habit->perhaps_streamed * fmin(missed, habit->most_missed)) * seconds;
}

static struct site *site_of(const struct process *self, const struct burst_record *burst)
{
    const struct {
        uintptr_t call, stack_level;
        double cache_bytes;
    } key = {process_site(self, burst->caller), process_stack_level(self), cache_of(self)};
    void **slot = map_slot(&sites, &key, sizeof key);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct site));
    return *slot;
}

/* The start of a probe makes such a burst several times as long, so its own length is of no use. */
static double bytes_of_brief_and_probed(const struct process *self, struct site *site)
{
    struct habit *habit = &site->brief;
    struct probe_tally tally = probes_collect(site->usual_seconds);

    reuse_look(self, site->usual_seconds, habit->fresh);
    if (tally.count > 0)
        learn(habit, self, tally, 1);
    return bytes_of(habit, self, site->usual_seconds);
}

static double bytes_of_long(const struct process *self, struct site *site,
                            const struct burst_record *burst)
{
    int length_class = ilogb(burst->cpu_seconds / PROBE_WINDOW) / 2;
    struct habit *habit = &site->by_length[MIN(length_class, LENGTH_CLASSES - 1)];
    struct probe_tally tally = probes_collect(0);

    reuse_look(self, burst->cpu_seconds, habit->fresh);
    unseen_note_probes(self, &tally);
    /* A burst that is charged less than it took has moved its bytes in that time. */
    if (tally.count > 0)
        learn(habit, self, tally, fmax(1, burst->raw_seconds / burst->cpu_seconds));
    habit->failures += tally.failures;
    call_for_probes(habit, burst->cpu_seconds);
    return bytes_of(habit, self, burst->cpu_seconds);
}

static double probed_bytes(const struct process *self, const struct burst_record *burst)
{
    const double weight_of_latest = 0.125;
    double seconds = burst->cpu_seconds;

    if (seconds < SHORTEST_PROBED) {
        probes_collect(0);
        reuse_look(self, seconds, 0);
        return 0;
    }

    struct site *site = site_of(self, burst);
    double usual = site->usual_seconds;
    if (probe_is_timing() && usual > 0 && usual < PROBE_WINDOW)
        return bytes_of_brief_and_probed(self, site);
    site->usual_seconds = mean_towards(usual, seconds, usual > 0 ? weight_of_latest : 1);
    if (seconds >= PROBE_WINDOW)
        return bytes_of_long(self, site, burst);
    probes_collect(0);
    reuse_look(self, seconds, site->brief.fresh);
    call_for_probes(&site->brief, seconds);
    return bytes_of(&site->brief, self, seconds);
}

double rates_bytes_of(const struct process *self, const struct burst_record *burst)
{
    if (settings.memory_traffic > 0)
        return settings.memory_traffic / MOVES_IN_A_COPY * burst->cpu_seconds * burst_scale(self);
    if (!burst->caller) {
        reuse_abandon(self);
        return 0;
    }
    if (!are_probed) {
        if (burst->cpu_seconds >= PROBE_WINDOW && has_limited_memory(self))
            unseen_note_unprobed(burst->cpu_seconds);
        return 0;
    }
    return probed_bytes(self, burst) / MOVES_IN_A_COPY;
}

void rates_start(void)
{
    are_probed = settings.memory_traffic < 0 && probes_start(cache_of);
}
