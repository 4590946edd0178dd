#include "compute/glance.h"

#include "base/averages.h"
#include "base/memory.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/threads/pthreads.h"
#include "settings/settings.h"

#include <math.h>

enum {
    /* A burst ends by a count and not by its length, so that it repeats from step to step. */
    GLANCES_IN_A_BURST = 1024
};

/* Seconds. A longer piece of work is timed exactly, and an interrupt is shorter. */
static const double LONGEST_GAP = 100e-6;

/* A burst is hardly corrected up to the first length, and shows a rate from the second on. */
static const double LONGEST_PLAIN = 4e-6, SHORTEST_TELLING = 20e-6;

/* Shares: of a new rate in the mean, and the most of a burst that makes up for late dates. */
static const double NEWS_IN_RATE = 0.25, MOST_REPAID = 0.25;

struct glances {
    unsigned allowed, uncollected;
    bool have_run_out; /* in the latest burst */
    double rate;       /* simulated seconds for one on the stopwatch, of late */
    double debt; /* simulated seconds, by which its clock was moved on to a date that it had read */

    /* Of the present burst. */
    unsigned count;
    double elapsed, date; /* at the latest */
    double clock_at_start;
};

bool glances_are_forbidden;

static double plain_rate(const struct process *self)
{
    return burst_scale(self) / burst_speedup(self);
}

void glances_allow(struct process *self, unsigned count)
{
    if (count > 0 && !self->glances && !glances_are_forbidden && settings.cpu_threshold == 0) {
        self->glances = allocate_zeroed(1, sizeof *self->glances);
        self->glances->rate = plain_rate(self);
    }
    if (self->glances)
        self->glances->allowed = count < GLANCES_IN_A_BURST ? count : GLANCES_IN_A_BURST;
}

unsigned glances_collect(struct process *self)
{
    unsigned count = self->glances->uncollected;

    self->glances->uncollected = 0;
    return count;
}

bool glances_have_run_out(const struct process *self)
{
    return self->glances && self->glances->have_run_out;
}

static bool has_allowance(const struct process *self)
{
    return self->glances && self->glances->allowed > 0 && !self->is_studied;
}

static bool may_glance(const struct process *self)
{
    if (!has_allowance(self) || !self->is_timed || processes_share_memory)
        return false;
    return !self->thread.borrower && !self->open_samples && !process_has_alarm(self);
}

static bool glance_at_clock(struct process *self, double elapsed, double *now)
{
    const double least_gap = -1e-6;
    struct glances *own = self->glances;

    if (!may_glance(self))
        return false;

    double gap = elapsed - own->elapsed;
    /* The stopwatch goes back when a part of the burst is corrected. */
    if (gap < least_gap || gap > LONGEST_GAP)
        return false;

    double rate = elapsed > LONGEST_PLAIN ? own->rate : fmin(own->rate, plain_rate(self));
    *now = (own->count > 0 ? own->date : self->thread.clock) + fmax(gap, 0) * rate;
    if (UNLIKELY(self->has_threads) && !pthreads_rest_until(self, *now))
        return false;
    own->date = *now + settings.wtime_time;
    own->elapsed = fmax(elapsed, own->elapsed);
    own->count++;
    own->allowed--;
    return true;
}

bool glance_in_pause(struct process *self, struct stopwatch *watch, int64_t pause, double earlier,
                     double *now)
{
    bool is_glance = glance_at_clock(self, earlier + stopwatch_until(watch, pause), now);

    stopwatch_go_on(watch, pause);
    return is_glance;
}

bool glance_at_home(double *now)
{
    struct process *self = process_running();

    /* A study steps through this, and would take the pause for a loop's own reading. */
    if (!self || !has_allowance(self) || !self->in_program)
        return false;
    return glance_in_pause(self, stopwatch_at_home(), stopwatch_pause(), 0, now);
}

void glances_price(struct process *self, struct burst_record *burst)
{
    struct glances *own = self->glances;
    double flops_a_second = self->cpu->spec->speed * burst_speedup(self);

    if (own->count == 0)
        return;

    double repaid = fmin(own->debt, MOST_REPAID * burst->flops / flops_a_second);
    own->clock_at_start = self->thread.clock;
    own->debt -= repaid;
    burst->flops += (own->count * settings.wtime_time - repaid) * flops_a_second;
}

void glances_settle(struct process *self, const struct burst_record *burst)
{
    struct glances *own = self->glances;
    double seconds = burst->raw_seconds > 0 ? burst->raw_seconds : burst->cpu_seconds;
    double charged = self->thread.clock - own->clock_at_start - burst->overcharge -
                     own->count * settings.wtime_time;

    own->have_run_out = own->count > 0 && own->allowed == 0;
    if (own->count == 0)
        return;
    if (own->elapsed > fmax(SHORTEST_TELLING, seconds / 2))
        own->rate =
            mean_towards(own->rate, fmax(charged, 0) / fmax(seconds, own->elapsed), NEWS_IN_RATE);
    if (own->date > self->thread.clock) {
        own->debt += own->date - self->thread.clock;
        self->flops_done += (own->date - self->thread.clock) * self->cpu->spec->speed;
        self->thread.clock = own->date;
    }
    own->uncollected += own->count;
    own->count = 0;
    own->elapsed = 0;
}
