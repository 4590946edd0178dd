#include "workers/paces.h"

#include "base/system/real_cores.h"
#include "process/image/real.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* A core's pace is forgotten once each worker has had about this many bursts that told nothing.
     */
    REMEMBERED_BURSTS = 128,
    WEIGHED_BURSTS = 32,
    /* A place must first show, in so many bursts, that their lengths can be foreseen. */
    LEAST_WITNESSES = 12,
    REMEMBERED_WITNESSES = 32
};

/* As in a Kalman filter, a burst counts for the drift of a pace over the noise of its place. */
static const double DRIFT = 0.008, MOST_GAIN = 0.25;
static const double LARGEST_SURPRISE = 0.5, LARGEST_SPREAD = 0.2;

/* Surprises in a row, of this many times the noise, mean that the pace has jumped. */
static const double JUMP = 2.5, GAIN_AT_JUMP = 0.5, NEWS_IN_STREAK = 0.4;

/* No two cores of a machine differ by more than the square of this. */
static const double WIDEST_PACE = 1.5;

static struct core_pace {
    double pace;   /* 0 until it is noted */
    double streak; /* the mean of its last few surprises */
    double time;   /* that it has worked lately, in bursts of the usual length */
    uint64_t noted_at;
} cores[CPU_SETSIZE];

static int highest_core, first_slow_core;
static size_t worker_count;
static uint64_t burst_count;
static double usual_pace = 1;

void paces_start(size_t workers)
{
    worker_count = workers;
    first_slow_core = first_efficiency_core();
}

static bool is_known(int core)
{
    return core >= 0 && core < CPU_SETSIZE && cores[core].pace > 0 &&
           burst_count - cores[core].noted_at <= REMEMBERED_BURSTS * worker_count;
}

static double within(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

/* sched_getcpu() would answer for the sleeping thread whose control block we use. */
int core_here(void)
{
    unsigned core = 0;

    return REAL(getcpu)(&core, NULL) == 0 ? (int)core : NO_CORE;
}

double pace_of(int core)
{
    return is_known(core) ? within(cores[core].pace / usual_pace, 1 / WIDEST_PACE, WIDEST_PACE) : 1;
}

/* Each core counts for the time that it has worked. One worker would get no efficiency core. */
static void find_usual_pace(void)
{
    double fading = 1 - 1.0 / (double)(WEIGHED_BURSTS * worker_count);
    double sum = 0;
    double time = 0;

    for (int core = 0; core <= highest_core; core++) {
        cores[core].time *= is_known(core) ? fading : 0;
        if (core < first_slow_core || time == 0) {
            sum += cores[core].time * cores[core].pace;
            time += cores[core].time;
        }
    }
    usual_pace = sum / time;
}

static double gain_for(const struct core_pace *core, double surprise, double spread)
{
    bool has_jumped = fabs(surprise) > JUMP * spread && fabs(core->streak) > JUMP * spread / 2 &&
                      core->streak * surprise > 0;

    if (has_jumped)
        return GAIN_AT_JUMP;
    return spread * MOST_GAIN > DRIFT ? DRIFT / spread : MOST_GAIN;
}

void pace_note(int core, double ratio, struct regularity *regularity)
{
    if (core < 0 || core >= CPU_SETSIZE)
        return;

    struct core_pace *own = &cores[core];
    double pace = is_known(core) ? own->pace : usual_pace;
    double surprise = within(ratio / pace - 1, -LARGEST_SURPRISE, LARGEST_SURPRISE);

    regularity->witnesses += regularity->witnesses < REMEMBERED_WITNESSES;
    regularity->spread +=
        ((float)fabs(surprise) - regularity->spread) / (float)regularity->witnesses;
    burst_count++;
    if (regularity->witnesses < LEAST_WITNESSES || regularity->spread > LARGEST_SPREAD)
        return;
    own->pace = pace * (1 + gain_for(own, surprise, regularity->spread) * surprise);
    own->streak += NEWS_IN_STREAK * (surprise - own->streak);
    own->time += own->pace / usual_pace;
    own->noted_at = burst_count;
    highest_core = core > highest_core ? core : highest_core;
    find_usual_pace();
}
