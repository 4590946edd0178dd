#include "compute/burst.h"

#include "compute/glance.h"
#include "compute/pace/backing.h"
#include "compute/pace/pace.h"
#include "compute/slices.h"
#include "model/noise.h"
#include "process/life.h"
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

double burst_stop(struct process *self)
{
    double seconds = stopwatch_stop();

    if (seconds < pace_shortest_stint)
        return seconds;

    double earlier = stopwatch_added();
    if (seconds - earlier < pace_shortest_stint)
        return seconds;

    struct stint stint = gauge_stint(&gauge_at_home, seconds - earlier);
    backing_after_stint(stint);
    return earlier + pace_correct(self, stint);
}

struct burst_record burst_read(struct process *self)
{
    double seconds = burst_stop(self);
    double raw_seconds = 0;

    if (self->pace.states) {
        double slowness = seconds > 0 ? self->pace.seconds / seconds : 1;

        seconds = pace_conclude(self, seconds);
        raw_seconds = slowness * seconds;
        if (!burst_lane_rules)
            pace_seek_free_core();
    }
    if (UNLIKELY(self->is_on_trial | self->pace.is_warm | self->pace.is_spot_checked))
        seconds = burst_cache_rules->excuse(self, seconds);

    /* A sample stands for many runs of its block, so none is too short to count. */
    double flops = self->open_samples ? seconds * burst_reference_speed() : burst_flops(seconds);

    return (struct burst_record){
        .flops = flops, .cpu_seconds = seconds, .raw_seconds = raw_seconds};
}

double burst_measure(struct process *self)
{
    /* What is known of cold caches is for the program's bursts, not for a sample or an operator. */
    self->pace.is_uncorrected = true;

    double flops = burst_read(self).flops;
    self->pace.is_uncorrected = self->pace.is_warm = self->pace.is_spot_checked = false;
    return flops;
}

void (*burst_compete)(struct process *self, const struct burst_record *burst);

const struct burst_lane_rules *burst_lane_rules;
const struct burst_cache_rules *burst_cache_rules;

static void settle_alone(struct process *self, const void *caller)
{
    struct burst_record burst = burst_read(self);

    burst.caller = caller;
    if (UNLIKELY(self->glances))
        glances_price(self, &burst);
    if (self->has_lane && burst_lane_rules)
        burst_lane_rules->pay(self, &burst);
    else
        burst_pay(self, &burst);
    if (UNLIKELY(self->glances))
        glances_settle(self, &burst);
    if ((burst.raw_seconds > 0 || self->pace.is_warm || self->is_on_trial) && burst_cache_rules)
        burst_cache_rules->end(self, &burst);
}

/* A call's place in its page, and its depth, are the same in all ranks and copies of a program. */
static uint64_t call_key(const struct process *self, const void *caller)
{
    return process_stack_level(self) * SMALL_PAGE + (uintptr_t)caller % SMALL_PAGE;
}

void burst_settle(struct process *self, const void *caller)
{
    uint64_t call = call_key(self, caller);

    if (UNLIKELY(self->has_threads))
        slices_end_burst(self, caller);
    else
        settle_alone(self, caller);
    pace_pass(self, call);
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
    if (UNLIKELY(self->has_threads))
        slices_execute(self, flops);
    else
        cpu_execute(self->cpu, &self->thread, flops);
}

void (*burst_resume_study)(struct process *self);

void burst_start_stopwatch(struct process *self)
{
    if (burst_cache_rules)
        burst_cache_rules->warm_here(self);
    stopwatch_start();
}

void burst_begin_slowly(struct process *self)
{
    if (self->has_threads)
        slices_begin_burst(self);
    if (self->has_signals_due)
        signals_take_due(self);
    if (self->is_on_trial)
        burst_cache_rules->begin_on_trial(self);
    if (self->is_studied)
        burst_resume_study(self);
}

struct process *burst_interrupt_at(const void *caller)
{
    struct process *self = process_running();

    if (!self || !self->in_program)
        return NULL;
    burst_end_at(self, caller);
    return self;
}

struct process *burst_interrupt(void)
{
    return burst_interrupt_at(__builtin_return_address(0));
}

void burst_resume(struct process *interrupted)
{
    if (interrupted)
        burst_begin(interrupted);
}
