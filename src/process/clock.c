/* How a process lets simulated time pass. */
#include "base/message.h"
#include "base/settings.h"
#include "process/libc_state.h"
#include "process/life.h"

#include <math.h>

enum {
    /* A process that only watches its clock must still let the others run, and perhaps abort. */
    READINGS_PER_TURN = 4096,
    /* After a million readings with nothing between them, it is taken to be waiting for a date. */
    TURNS_OF_A_BUSY_WAIT = 256,
    TURNS_PER_STEP = 64,
};

/* Seconds. */
static const double MOST_BETWEEN_TIGHT_READINGS = 2e-7;
static const double COST_STEP = 1e-8;

bool processes_in_lockstep;

void process_delay(struct process *self, double seconds)
{
    if (!(seconds > 0))
        return;
    if (seconds < settings.time_precision)
        seconds = settings.time_precision;
    self->thread.clock += seconds;
    self->seconds_slept += seconds;
}

void process_sleep(struct process *self, double seconds)
{
    if (!(seconds > 0) && !processes_in_lockstep)
        return;
    process_delay(self, seconds);
    /* Two sleeps in a row may be a loop that polls for another process's doing. */
    if (self->has_slept || processes_in_lockstep)
        thread_catch_up(&self->thread);
    else
        self->has_slept = true;
}

static double reading_cost(const struct process *self)
{
    double cost = settings.wtime_time > 0 ? fmax(settings.wtime_time, settings.time_precision) : 0;

    /* A busy wait would take ten times as long to simulate as it lasts. */
    if (UNLIKELY(self->tight_turns > TURNS_OF_A_BUSY_WAIT))
        cost += COST_STEP * (self->tight_turns - TURNS_OF_A_BUSY_WAIT) / TURNS_PER_STEP;
    return cost;
}

static COLD void watch_for_busy_wait(struct process *self)
{
    static bool has_told;
    double *last_turn = &libc_state_of(self)->clock_at_last_turn;
    double between = (self->thread.clock - *last_turn) / READINGS_PER_TURN - reading_cost(self);

    *last_turn = self->thread.clock;
    if (between > MOST_BETWEEN_TIGHT_READINGS || !settings.grow_injected_times)
        self->tight_turns = 0;
    else if (self->tight_turns < UINT16_MAX)
        self->tight_turns++;
    if (self->tight_turns <= TURNS_OF_A_BUSY_WAIT || has_told)
        return;
    say("orrery: note: rank %d seems to busy-wait on its clock, so its readings take longer and "
        "longer. If it does not, use --cfg=smpi/grow-injected-times:no",
        self->index);
    has_told = true;
}

double process_read_clock(struct process *self)
{
    double now = self->thread.clock;
    double cost = reading_cost(self);
    bool ends_turn = ++self->readings % READINGS_PER_TURN == 0;

    self->thread.clock += cost;
    /* It counts as computation, so that a busy wait on a CPU clock ends too. */
    self->flops_done += cost * self->cpu->spec->speed;
    if (ends_turn)
        watch_for_busy_wait(self);
    if (ends_turn || processes_in_lockstep)
        thread_catch_up(&self->thread);
    return now;
}
