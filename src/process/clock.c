/* How a process lets simulated time pass. */
#include "process/life.h"
#include "settings/settings.h"

bool processes_in_lockstep, processes_share_memory;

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
