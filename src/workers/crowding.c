#include "workers/crowding.h"

#include "base/system/real_cores.h"
#include "compute/pace/stopwatch.h"
#include "process/peak_memory.h"
#include "process/process.h"
#include "settings/settings.h"

#include <math.h>

static double share_running, cache_bytes, bytes_at_start;

void crowding_start(size_t worker_count)
{
    share_running = (double)worker_count / (double)process_count();
    cache_bytes = settings.parallel_cache > 0 ? settings.parallel_cache : real_cache_bytes("");
    bytes_at_start = job_peak_bytes();
}

double crowding_job_bytes(void)
{
    /* It costs a system call, which is made once in this many seconds. */
    const double life = 1e-3;
    static _Atomic double bytes;
    static _Atomic double asked_at;
    double now = stopwatch_wall_time();

    if (now - asked_at > life) {
        bytes = job_peak_bytes() - bytes_at_start;
        asked_at = now;
    }
    return bytes;
}

/* Solos start only once a rank comes back to a place. */
double crowding_limit(const struct place *place)
{
    if (!place || !place_is_revisited(place))
        return LONGEST_UNCORRECTED;
    return slowdown_is_unknowable(&place->slowdown) ? 0 : INFINITY;
}

bool crowding_is_likely(void)
{
    return crowding_job_bytes() * share_running > cache_bytes;
}
