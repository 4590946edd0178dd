#include "workers/bounds.h"

#include "compute/burst.h"
#include "compute/pace/pace.h"
#include "settings/settings.h"
#include "workers/advance.h"

/* Broken promises may move a prediction by this share at most. */
static const double MOST_ERROR = 0.005;

/* Seconds. A worker's clock also counts the way out of a burst. */
static const double CLOCK_MARGIN = 2e-6;

static struct heap bounds;
static struct event hold;
static void (*on_stall)(void);

/* No chain of events can have been delayed by more than the union of the overruns. */
static struct {
    double seconds, until;
} overrun;

void bounds_start(void (*stall)(void))
{
    on_stall = stall;
}

static void stall_last(struct event *event)
{
    (void)event;
    on_stall();
}

/* The models solve last of all, and only then is the next date known. */
static void on_hold(struct event *event)
{
    event_schedule_last(event, stall_last);
}

void bounds_hold(void)
{
    event_cancel(&hold);
    if (bounds.count > 0)
        event_schedule(&hold, heap_least_key(&bounds), on_hold);
}

/* The part of so many seconds that is sure to be charged. */
static double payable(const struct outing *outing, double seconds)
{
    const double deviations = 4;
    double rest = seconds - outing_repayment(outing, seconds);

    return rest < settings.cpu_threshold ? 0
                                         : rest * fmax(0, 1 - deviations * settings.compute_noise);
}

static double date_after(const struct outing *outing, double seconds)
{
    return outing->process->thread.clock + payable(outing, seconds) * burst_scale(outing->process);
}

static void on_paid(struct process *process)
{
    if (process->thread.state != THREAD_AWAY)
        return;
    heap_set(&bounds, &process->outing->in_bounds, engine_now);
    bounds_hold();
}

static bool competes(const struct outing *outing)
{
    const struct cpu *cpu = outing->process->cpu;

    return cpu->residents > cpu->most_carefree || outing->burst.traffic > 0;
}

/* False if there is nothing more to pay. */
static bool pay_up_to(struct outing *outing, double seconds)
{
    double total = payable(outing, seconds);

    if (total <= advance_total(outing->burst.advance))
        return false;
    advance_pay(outing->burst.advance, total);
    return true;
}

static double affordable(const struct process *process, double promise)
{
    double allowance = MOST_ERROR * process->thread.clock - overrun.seconds;

    return fmax(0, fmin(promise, allowance / burst_scale(process)));
}

void bounds_add(struct outing *outing)
{
    struct process *process = outing->process;
    struct outing_record *burst = &outing->burst;

    if (burst->legs == 1)
        burst->promise = affordable(process, outing->forecast.promise / outing_slowdown(outing));
    if (!burst->advance && competes(outing))
        burst->advance = advance_open(process, burst->traffic, on_paid);

    double sure = fmax(burst->promise, burst->spent);
    if (!burst->advance)
        heap_set(&bounds, &outing->in_bounds, date_after(outing, sure));
    else if (!advance_is_busy(burst->advance) && !pay_up_to(outing, sure))
        heap_set(&bounds, &outing->in_bounds, process->thread.clock);
    bounds_hold();
}

void bounds_remove(struct outing *outing)
{
    if (heap_holds(&outing->in_bounds))
        heap_remove(&bounds, &outing->in_bounds);
}

/* By its worker's CPU clock, as the worker may have been off its core. Negative if none runs it. */
static double seconds_run(const struct outing *outing)
{
    if (!outing->job.is_running)
        return -1;

    double now = crew_cpu_time(&outing->job);
    double leg = now - outing->cpu_time_at_start - CLOCK_MARGIN;
    double pace = pace_under(outing->process, outing->strain_at_start);
    return outing->burst.spent + fmax(0, leg) / pace / outing_slowdown(outing);
}

double bounds_reach_for(double date)
{
    while (heap_least_key(&bounds) < date) {
        struct outing *outing = CONTAINER_OF(bounds.entries[0].node, struct outing, in_bounds);
        double seconds = date < INFINITY ? seconds_run(outing) : -1;
        double scale = burst_scale(outing->process);

        if (seconds < 0)
            return INFINITY;
        if (outing->burst.advance) {
            double wanted = advance_total(outing->burst.advance) + (date - engine_now) / scale;

            if (payable(outing, seconds) < wanted || !pay_up_to(outing, seconds))
                return fmax(wanted - payable(outing, seconds), CLOCK_MARGIN);
            heap_remove(&bounds, &outing->in_bounds);
            return 0;
        }
        if (date_after(outing, seconds) < date)
            return fmax((date - date_after(outing, seconds)) / scale, CLOCK_MARGIN);
        heap_set(&bounds, &outing->in_bounds, date_after(outing, seconds));
    }
    return 0;
}

double bounds_settle(struct outing *outing, double overpaid)
{
    struct process *self = outing->process;
    double scale = burst_scale(self);
    double rightful = self->thread.clock - overpaid * scale;

    if (self->thread.clock < engine_now) {
        self->flops_done += (engine_now - self->thread.clock) * self->cpu->spec->speed;
        self->thread.clock = engine_now;
    }
    if (rightful >= self->thread.clock)
        return 0;
    outing->debt += (self->thread.clock - rightful) / scale;
    overrun.seconds += fmax(0, self->thread.clock - fmax(rightful, overrun.until));
    overrun.until = fmax(overrun.until, self->thread.clock);
    return self->thread.clock - rightful;
}
