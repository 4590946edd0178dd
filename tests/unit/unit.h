/* What every unit test needs: cmocka, and a seeded random stream. */
#ifndef ORRERY_TESTS_UNIT_H
#define ORRERY_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

struct dice {
    unsigned short state[3];
};

static inline struct dice dice_seeded(unsigned seed)
{
    return (struct dice){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

static inline double roll_between(struct dice *dice, double low, double high)
{
    return low + (high - low) * erand48(dice->state);
}

static inline int roll_below(struct dice *dice, int limit)
{
    return (int)roll_between(dice, 0, limit);
}

#define assert_close(actual, expected, relative_error)                                             \
    do {                                                                                           \
        double got = (actual);                                                                     \
        double wanted = (expected);                                                                \
        if (!(fabs(got - wanted) <= (relative_error)*fabs(wanted)))                                \
            fail_msg("%s is %.12g, not %.12g", #actual, got, wanted);                              \
    } while (0)

#endif
