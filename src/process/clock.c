/* How a process lets simulated time pass. */
#include "process/libc_state.h"
#include "process/life.h"
#include "settings/settings.h"

bool processes_share_memory;

bool process_is_in_lockstep(const struct process *process)
{
    return processes_share_memory ||
           (process_has_alarm(process) && process->thread.clock >= process->libc->next_alarm.date);
}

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
    if (!(seconds > 0) && !process_is_in_lockstep(self))
        return;
    process_delay(self, seconds);
    /* Two sleeps in a row may be a loop that polls for another process's doing. */
    if (self->has_slept || process_is_in_lockstep(self))
        thread_catch_up(&self->thread);
    else
        self->has_slept = true;
}
