#include "compute/pace/gauge.h"

#include "base/system/real_cores.h"
#include "compute/pace/stopwatch.h"
#include "process/image/real.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* Each loop takes some 900 cycles. */
    WIDE_TURNS = 64,
    NARROW_TURNS = 300,
    /* The first finds its code cold, and either may be interrupted. */
    TRIES = 2
};

/* Seconds. An older reading says little of how a stint began. */
static const double OLDEST_AT_START = 1e-3;

static int first_small_core;

void gauges_start(void)
{
    first_small_core = first_efficiency_core();
}

/* sched_getcpu() would answer for the sleeping thread whose control block a rank may use. */
static unsigned core_here(void)
{
    unsigned core = 0;

    REAL(getcpu)(&core, NULL);
    return core;
}

static bool is_on_small_core(void)
{
    return first_small_core < CPU_SETSIZE && (int)core_here() >= first_small_core;
}

static void run_wide(void)
{
    for (int i = 0; i < WIDE_TURNS; i++)
        __asm__ volatile(".rept 64\nnop\n.endr");
}

static void run_narrow(void)
{
    uint64_t product = 3;

    for (int i = 0; i < NARROW_TURNS; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
}

static float measure_strain(void)
{
    double wide = INFINITY;
    double narrow = INFINITY;
    double start = stopwatch_wall_time();

    for (int i = 0; i < TRIES; i++) {
        run_wide();

        double middle = stopwatch_wall_time();
        run_narrow();

        double end = stopwatch_wall_time();
        wide = fmin(wide, middle - start);
        narrow = fmin(narrow, end - middle);
        start = end;
    }
    return narrow > 0 ? (float)(wide / narrow) : 1;
}

struct stint gauge_stint(struct gauge *gauge, double seconds)
{
    double now = stopwatch_wall_time();
    struct gauge before = *gauge;

    if (now - before.read_at > READING_LIFE)
        *gauge = (struct gauge){now, is_on_small_core() ? STRAIN_OF_SMALL_CORE : measure_strain()};

    bool knows_start = now - seconds - before.read_at < OLDEST_AT_START;
    return (struct stint){seconds, knows_start ? before.strain : gauge->strain, gauge->strain};
}

void gauge_change_core(void)
{
    int own_errno = errno;
    cpu_set_t allowed;

    if (REAL(sched_getaffinity)(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        unsigned here = core_here();

        CPU_CLR(here, &others);
        if (REAL(sched_setaffinity)(0, sizeof others, &others) == 0)
            REAL(sched_setaffinity)(0, sizeof allowed, &allowed);
    }
    errno = own_errno;
}
