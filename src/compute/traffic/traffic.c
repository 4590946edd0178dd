#include "compute/traffic/traffic.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/rates.h"
#include "model/node/traffic.h"
#include "settings/settings.h"

#include <math.h>

static struct sparse_array tallies;

struct stall {
    struct thread *waiter;
    bool is_over;
};

/*
 * A team may span several regions of memory, but all its traffic goes to that of its first core. So
 * it is scaled down, by the cores of the ranks that start there.
 */
static double share_in_own_region(const struct process *self)
{
    const struct core *core = core_at(self->index);
    double ranks = fmax(ranks_in_region(core), 1);

    return fmin(1, core->node->core_count / (core->spec->regions * ranks * pthreads_cores(self)));
}

static struct demand demand_of(const struct process *self, double bytes)
{
    return (struct demand){.seconds = bytes / most_for_core(core_at(self->index)->spec),
                           .memory_bytes =
                               has_team(self) ? bytes * share_in_own_region(self) : bytes};
}

static void end_stall(void *subject)
{
    struct stall *stall = subject;

    stall->is_over = true;
    if (stall->waiter)
        thread_resume(stall->waiter);
}

static struct traffic_tally *tally_of(const struct process *self)
{
    return sparse_array_at(&tallies, (size_t)self->index);
}

struct traffic_tally computation_traffic_of(const struct process *self)
{
    return burst_compete ? *tally_of(self) : (struct traffic_tally){0};
}

static void compete(struct process *self, const struct burst_record *burst)
{
    double bytes = burst->skipped_bytes + rates_bytes_of(self, burst);
    struct thread *thread = &self->thread;
    struct stall stall = {0};

    if (bytes == 0 || burst->flops == 0 || !has_limited_memory(self)) {
        burst_charge(self, burst->flops);
        return;
    }
    bytes /= burst_speedup(self);
    traffic_start(core_at(self->index), thread->clock, demand_of(self, bytes), end_stall, &stall);
    burst_charge(self, burst->flops);
    thread_catch_up(thread);

    double computed_at = thread->clock;
    stall.waiter = thread_itself(thread);
    while (!stall.is_over)
        cpu_spin(self->cpu, thread, INFINITY);
    /* A stall is CPU time, and so it is in a sample's cost and in a trace. */
    double stalled_flops = (thread->clock - computed_at) * self->cpu->spec->speed;
    self->flops_done += stalled_flops;
    tally_of(self)->stalled_flops += stalled_flops;
    tally_of(self)->bytes += bytes;
}

static bool is_needed(void)
{
    for (size_t i = 0; nodes_are_modelled && i < process_count(); i++)
        if (has_limited_memory(process_at(i)))
            return true;
    return false;
}

void computation_traffic_start(void)
{
    bool is_stated = settings.memory_traffic >= 0;

    if (settings.memory_traffic == 0 || !(is_stated || settings.simulate_computation) ||
        !is_needed())
        return;
    tallies = sparse_array_create(MOST_RANKS, sizeof(struct traffic_tally));
    rates_start();
    burst_compete = compete;
}
