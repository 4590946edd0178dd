#include "compute/burst.h"

#include "model/noise.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/threads/pthreads.h"
#include "settings/settings.h"

#include <math.h>
#include <string.h>

double burst_reference_speed(void)
{
    return settings.host_speed > 0 ? settings.host_speed : cpu_fastest_speed();
}

double burst_flops(double seconds)
{
    if (seconds < settings.cpu_threshold)
        return 0;
    return seconds * burst_reference_speed();
}

double burst_scale(const struct process *self)
{
    return burst_reference_speed() / self->cpu->spec->speed;
}

/* What the main thread did beyond the busiest other one is serial. The rest shares the cores. */
static COLD double spread_over_cores(struct process *self, struct burst_record *burst)
{
    double main_seconds = burst->cpu_seconds;
    struct pthreads_use others = pthreads_take_use(self);
    double serial = fmax(0, main_seconds - others.longest);
    double parallel = main_seconds - serial + others.total;
    double seconds = serial + fmax(others.longest, parallel / pthreads_cores(self));

    burst->cpu_seconds += others.total;
    if (others.total > 0)
        libc_state_of(self)->overlapped_seconds +=
            (burst->cpu_seconds - seconds) * burst_scale(self);
    return seconds;
}

static struct burst_record measure(struct process *self)
{
    struct burst_record burst = {.cpu_seconds = stopwatch_stop()};
    double seconds = UNLIKELY(pthreads_exist) ? spread_over_cores(self, &burst) : burst.cpu_seconds;

    /* A sample stands for many runs of its block, so none is too short to count. */
    burst.flops = self->open_samples ? seconds * burst_reference_speed() : burst_flops(seconds);
    return burst;
}

double burst_measure(struct process *self)
{
    return measure(self).flops;
}

void (*burst_compete)(struct process *self, const struct burst_record *burst);

const struct burst_lane_rules *burst_lane_rules;

void burst_settle(struct process *self, const void *caller)
{
    struct burst_record burst = measure(self);

    burst.caller = caller;
    if (self->has_lane && burst_lane_rules)
        burst_lane_rules->pay(self, &burst);
    else
        burst_pay(self, &burst);
}

void burst_choose_timing(struct process *self)
{
    self->is_timed = !self->is_unbenched && (settings.simulate_computation || self->open_samples);
}

/* The work done so far marks a rank's place in its stream, whatever the other ranks do. */
static COLD double noise_of(const struct process *self)
{
    uint64_t position;

    memcpy(&position, &self->flops_done, sizeof position);
    return noise_factor(settings.compute_noise, self->index, position);
}

void burst_charge(struct process *self, double flops)
{
    if (UNLIKELY(self->speedup > 0))
        flops /= self->speedup;
    self->flops_done += flops;
    if (UNLIKELY(settings.compute_noise > 0))
        flops *= noise_of(self);
    cpu_execute(self->cpu, &self->thread, flops);
}

void (*burst_resume_study)(struct process *self);

void burst_begin_slowly(struct process *self)
{
    if (self->has_signals_due)
        signals_take_due(self);
    if (self->is_studied)
        burst_resume_study(self);
}

struct process *burst_interrupt(void)
{
    struct process *self = process_running();

    if (!self || !self->in_program)
        return NULL;
    burst_end(self);
    return self;
}

void burst_resume(struct process *interrupted)
{
    if (interrupted)
        burst_begin(interrupted);
}
