/* How a process lets simulated time pass. */
#include "base/settings.h"
#include "process/life.h"

#include <math.h>

enum {
    /* A process that only watches its clock must still let the others run, and perhaps abort. */
    READINGS_PER_TURN = 4096
};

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

double process_read_clock(struct process *self)
{
    double now = self->thread.clock;

    if (settings.wtime_time > 0) {
        double cost = fmax(settings.wtime_time, settings.time_precision);
        self->thread.clock += cost;
        /* It counts as computation, so that a busy wait on a CPU clock ends too. */
        self->flops_done += cost * self->cpu->spec->speed;
    }
    if (++self->readings % READINGS_PER_TURN == 0 || processes_in_lockstep)
        thread_catch_up(&self->thread);
    return now;
}
