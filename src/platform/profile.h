/* A value that changes with time. It can be asked about any date, in any order. */
#ifndef ORRERY_PLATFORM_PROFILE_H
#define ORRERY_PLATFORM_PROFILE_H

#include "base/lines.h"

#include <stdbool.h>
#include <stddef.h>

enum law {
    LAW_FIXED,
    LAW_NORMAL,
    LAW_UNIFORM,
    LAW_EXPONENTIAL
};

struct variate {
    enum law law;
    double parameters[2];
};

struct change {
    double date, value;
};

struct profile {
    char *origin;       /* for messages */
    long negative_line; /* of the first value below 0, which is kept as 0; or 0 */
    struct change *changes;
    size_t change_count, change_capacity;
    double period; /* after which the changes repeat, or 0 */
    /* A stochastic profile draws its changes from these, as far as they are asked for. */
    struct draw {
        struct variate delay, value;
    } * draws;
    size_t draw_count, draw_capacity;
    bool draws_loop;
    double pause; /* before they do */
    unsigned short dice[3];
};

/* The value from some date on, and when it next changes, which may be never. */
struct stretch {
    double value, until;
};

/* NULL if it has no change. `period` is the default for PERIODICITY. Stops the job at a bad line.
 */
struct profile *profile_read(struct lines *lines, double period, unsigned seed);
void profile_destroy(struct profile *profile);

/* The value is `initial` before the first change, and for ever if `profile` is NULL. */
struct stretch profile_at(struct profile *profile, double date, double initial);

/* The first date from `date` on at which a state profile, which may be NULL, is off; or infinity.
 */
double profile_next_outage(struct profile *profile, double date);

#endif
