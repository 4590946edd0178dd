#include "workers/paces.h"

#include "base/system/real_cores.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* A core counts for the mean until each worker has had about this many bursts since its last.
     */
    REMEMBERED_BURSTS = 64
};

/* As in a Kalman filter, a burst counts for the drift of a pace over the noise of its place. */
static const double DRIFT = 0.01, MOST_GAIN = 0.25;
static const double FIRST_SPREAD = 0.1, NEWS_IN_SPREAD = 0.05, LARGEST_SPREAD = 0.3;
static const double LARGEST_SURPRISE = 0.5;

/* Surprises in a row, of this many times the noise, mean that the pace has jumped. */
static const double JUMP = 2, GAIN_AT_JUMP = 0.6, NEWS_IN_STREAK = 0.4;

static struct core_pace {
    double pace; /* 0 until it is noted */
    double streak; /* the mean of its last few surprises */
    uint64_t noted_at;
} cores[CPU_SETSIZE];

static int highest_core, first_slow_core;
static size_t worker_count;
static uint64_t note_count;
static double usual_pace = 1;

void paces_start(size_t workers)
{
    worker_count = workers;
    first_slow_core = first_efficiency_core();
}

double pace_of(int core)
{
    bool is_known = core >= 0 && core < CPU_SETSIZE && cores[core].pace > 0;

    return is_known ? cores[core].pace / usual_pace : 1;
}

/* A job with one worker would not be given an efficiency core. */
static void find_usual_pace(void)
{
    double sum = 0;
    int count = 0;

    for (int core = 0; core <= highest_core && (core < first_slow_core || count == 0); core++) {
        if (cores[core].pace > 0 &&
            note_count - cores[core].noted_at <= REMEMBERED_BURSTS * worker_count) {
            sum += cores[core].pace;
            count++;
        }
    }
    usual_pace = sum / count;
}

void pace_note(int core, double ratio, float *spread)
{
    if (core < 0 || core >= CPU_SETSIZE)
        return;

    struct core_pace *own = &cores[core];
    double pace = own->pace > 0 ? own->pace : usual_pace;
    double surprise = fmax(-LARGEST_SURPRISE, fmin(ratio / pace - 1, LARGEST_SURPRISE));
    double known = *spread > 0 ? *spread : FIRST_SPREAD;

    *spread = (float)(known + NEWS_IN_SPREAD * (fabs(surprise) - known));
    if (*spread > LARGEST_SPREAD)
        return;

    bool has_jumped = fabs(own->streak) > JUMP * *spread / 2 && own->streak * surprise > 0 &&
                      fabs(surprise) > JUMP * *spread;
    own->streak += NEWS_IN_STREAK * (surprise - own->streak);
    own->pace = pace * (1 + (has_jumped ? GAIN_AT_JUMP : fmin(DRIFT / *spread, MOST_GAIN)) * surprise);
    own->noted_at = ++note_count;
    highest_core = core > highest_core ? core : highest_core;
    if (note_count % worker_count == 0)
        find_usual_pace();
}
