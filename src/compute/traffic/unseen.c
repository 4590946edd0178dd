#include "compute/traffic/unseen.h"

#include "base/message.h"
#include "compute/traffic/allotment.h"

enum {
    FEWEST_TELLING_FAILURES = 5
};

/* Seconds of bursts, and a share of the probes. */
static const double LEAST_UNPROBED = 0.02, LEAST_FAILED = 0.5;

static double probes, failures;

void unseen_note_unprobed(double seconds)
{
    static double total;

    if (total >= LEAST_UNPROBED)
        return;
    total += seconds;
    if (total >= LEAST_UNPROBED)
        warn("the traffic of computation to memory cannot be measured on this machine, so a "
             "memory-bound program will scale too well. State it with "
             "--cfg=orrery/memory-traffic:RATE, which may be 0");
}

static bool could_fill_memory(const struct process *self)
{
    const struct core *core = core_at(self->index);
    double cores = ranks_in_region(core) * (has_team(self) ? pthreads_cores(self) : 1);

    return cores * most_for_core(core->spec) > core->spec->memory_bandwidth / core->spec->regions &&
           most_missed_by(self) > 0;
}

void unseen_note_probes(const struct process *self, const struct probe_tally *tally)
{
    probes += tally->count + tally->failures;
    if (tally->failures > 0 && could_fill_memory(self))
        failures += tally->failures;
}

void unseen_traffic_report(void)
{
    if (failures >= FEWEST_TELLING_FAILURES && failures >= LEAST_FAILED * probes)
        say("orrery: note: the traffic to memory of %.0f%% of the computation could not be "
            "measured, so a full node may be slower than predicted. State it with "
            "--cfg=orrery/memory-traffic:RATE",
            100 * failures / probes);
}
