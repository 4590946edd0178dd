/* Bursts: the program's own code between two calls to us, really run, measured and charged. */
#ifndef ORRERY_COMPUTE_BURST_H
#define ORRERY_COMPUTE_BURST_H

#include "base/compiler.h"
#include "compute/pace/stopwatch.h"
#include "process/process.h"
#include "process/signals.h"

/* Stops the stopwatch, and returns the seconds of the burst so far, as on a free core. */
double burst_stop(struct process *self);

/* Ends the burst, and returns the flops that the burst stands for. Charges nothing. */
double burst_measure(struct process *self);

/* The flops that a second of this machine stands for. */
double burst_reference_speed(void);

/* The simulated seconds that a core of the process's host takes for a second of this machine. */
double burst_scale(const struct process *self);

/* The flops that a burst of this length on this machine stands for: none below the threshold. */
double burst_flops(double seconds);

/* Call it between bursts, whenever the process's reasons to be measured change. */
void burst_choose_timing(struct process *self);

/* What divides the process's computation now. */
static inline double burst_speedup(const struct process *self)
{
    return self->speedup > 0 ? self->speedup : 1;
}

/* Advances the process's clock. Suspends on a host with more ranks than cores. */
void burst_charge(struct process *self, double flops);

/* Computation that has ended, and is yet to be charged. */
struct burst_record {
    double flops;
    double cpu_seconds;   /* on this machine; 0 if it was skipped */
    double raw_seconds;   /* the same at the pace that it had; 0 if it is too short to tell */
    const void *caller;   /* of the function that ended it; NULL if it did not run */
    double skipped_bytes; /* of memory traffic, as its samples had */
    double overcharge;    /* simulated seconds, by which a worker's promise has made it end late */
    bool has_own_core;    /* no other rank's long bursts run there */
};

/* Set where a node's memory may limit computation. Only burst_pay() calls it. */
extern void (*burst_compete)(struct process *self, const struct burst_record *burst);

/* Charges the program's computation, be it measured, declared or skipped. May suspend. */
static inline void burst_pay(struct process *self, const struct burst_record *burst)
{
    if (UNLIKELY(burst_compete))
        burst_compete(self, burst);
    else
        burst_charge(self, burst->flops);
}

/* As burst_measure(), but gives the whole record. */
struct burst_record burst_read(struct process *self);

/* Measures the burst, and charges it. */
void burst_settle(struct process *self, const void *caller);

/* On leaving the program's code. May suspend, as burst_charge() does. */
static ALWAYS_INLINE void burst_end_at(struct process *self, const void *caller)
{
    self->in_program = false;
    if (self->is_timed | self->has_threads)
        burst_settle(self, caller);
}

static ALWAYS_INLINE void burst_end(struct process *self)
{
    burst_end_at(self, __builtin_return_address(0));
}

/* NULL unless bursts are charged as with caches of their own. */
extern const struct burst_cache_rules {
    /* Before the stopwatch starts. For a worker it comes in two parts, of which the second runs
     * there. */
    void (*warm_here)(struct process *self);
    double (*plan_fetch)(struct process *self);
    void (*fetch)(struct process *self, double planned_bytes);

    /* For a process that `is_on_trial`. A burst that it prepares must stay at home. */
    bool (*prepares_next)(const struct process *self);
    void (*begin_on_trial)(struct process *self);

    /* For such a process, or a burst that is warm or spot-checked. Takes off what a test has cost.
     */
    double (*excuse)(struct process *self, double seconds);

    /* Once a burst is charged, if it was long or warmed, or its process is on trial. */
    void (*end)(struct process *self, const struct burst_record *burst);
} * burst_cache_rules;

/* Called last in burst_begin(), for a process that `is_studied`. */
extern void (*burst_resume_study)(struct process *self);

void burst_start_stopwatch(struct process *self);

COLD void burst_begin_slowly(struct process *self);

/* On returning to the program's code. */
static inline void burst_begin(struct process *self)
{
    self->in_program = true;
    if (self->is_timed)
        burst_start_stopwatch(self);
    if (UNLIKELY(self->has_signals_due | self->is_studied | self->is_on_trial | self->has_threads))
        burst_begin_slowly(self);
}

/* What workers do with the bursts of a process that has a lane. NULL without workers. */
extern const struct burst_lane_rules {
    void (*begin)(struct process *self, uintptr_t site);
    void (*go_on)(struct process *self);
    void (*pay)(struct process *self, struct burst_record *burst);
} * burst_lane_rules;

/*
 * Both may return on a worker, so the caller must go straight back to the program. The first takes
 * the place of burst_begin(), after the call at that site. The second is for the middle of a burst.
 */
static inline void burst_begin_anywhere(struct process *self, uintptr_t site)
{
    if (UNLIKELY(self->has_lane) && burst_lane_rules)
        burst_lane_rules->begin(self, site);
    else
        burst_begin(self);
}

static inline void burst_go_on_anywhere(struct process *self)
{
    if (UNLIKELY(self->has_lane) && burst_lane_rules)
        burst_lane_rules->go_on(self);
}

/*
 * For entry points that may be reached from anywhere. Ends the burst and returns its process, or
 * returns NULL to a callback, to our own code and to other kernel threads. All keep errno.
 */
struct process *burst_interrupt(void);
struct process *burst_interrupt_at(const void *caller);
void burst_resume(struct process *interrupted);

#endif
