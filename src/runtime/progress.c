#include "runtime/progress.h"

#include "base/message.h"
#include "compute/pace/stopwatch.h"
#include "process/life.h"

#define SECONDS_BEFORE_PROGRESS 2.0
#define SECONDS_BETWEEN_PROGRESS 0.25

static double started_at;

void progress_start(void)
{
    started_at = stopwatch_wall_time();
}

double progress_elapsed(void)
{
    return stopwatch_wall_time() - started_at;
}

void progress_show(void)
{
    static double next_due = SECONDS_BEFORE_PROGRESS;
    double elapsed = progress_elapsed();

    if (elapsed < next_due)
        return;
    next_due = elapsed + SECONDS_BETWEEN_PROGRESS;
    say_in_passing("orrery: %.6g s simulated in %.0f s, %zu of %zu ranks finished", engine_now,
                   elapsed, processes_outcome.ended_count, process_count());
}
