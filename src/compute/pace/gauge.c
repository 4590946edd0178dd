#include "compute/pace/gauge.h"

#include "base/system/real_cores.h"
#include "compute/pace/stopwatch.h"
#include "process/image/real.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* Each loop takes some 90 cycles for a unit of its length. */
    WIDE_TURNS = 6,
    NARROW_TURNS = 28,
    /* Some clocks move in steps of 10 ns. */
    LENGTH = 22
};

/* Seconds. An older reading says little of how a stint began. */
static const double OLDEST_AT_START = 1e-3;

struct gauge gauge_at_home;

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

static __attribute__((noinline)) double time_wide(int length)
{
    double start = stopwatch_wall_time();

    for (int i = 0; i < length * WIDE_TURNS; i++)
        __asm__ volatile(".rept 64\nnop\n.endr");
    return stopwatch_wall_time() - start;
}

static __attribute__((noinline)) double time_narrow(int length)
{
    double start = stopwatch_wall_time();
    uint64_t product = 3;

    for (int i = 0; i < length * NARROW_TURNS; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
    return stopwatch_wall_time() - start;
}

static float measure_strain(void)
{
    /* These find the code cold. */
    time_wide(1);
    time_narrow(1);

    double wide = time_wide(LENGTH);
    double narrow = time_narrow(LENGTH);
    return narrow > 0 ? (float)(wide / narrow) : 1;
}

struct stint gauge_stint(struct gauge *gauge, double seconds)
{
    double now = stopwatch_wall_time();
    struct gauge before = *gauge;

    if (now - before.read_at > READING_LIFE)
        *gauge = (struct gauge){now, is_on_small_core() ? STRAIN_OF_SMALL_CORE : measure_strain()};

    bool knows_start = now - seconds - before.read_at < OLDEST_AT_START;
    return (struct stint){seconds, knows_start ? before.strain : gauge->strain, gauge->strain, now};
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
