/* One rank's bursts at one point of its loop, some with warmed caches and some without. */
#ifndef ORRERY_COMPUTE_WARMING_COMPARISON_H
#define ORRERY_COMPUTE_WARMING_COMPARISON_H

#include <stdbool.h>

enum {
    COMPARED_BURSTS = 6
};

/* Zero at first. */
struct comparison {
    int count;
    double reference; /* the seconds of a warm one before them; or 0 */
    double seconds[COMPARED_BURSTS];
};

struct verdict {
    double cold, warm; /* seconds: equal if warming gains little, and 0 if the bursts vary */
};

/* Of the next burst. */
bool comparison_wants_warmth(const struct comparison *self);

bool comparison_is_complete(const struct comparison *self);

struct verdict comparison_judge(const struct comparison *self);

#endif
