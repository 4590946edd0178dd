/* What repeated runs say about their mean. Intervals have 95% confidence. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_ESTIMATE_H
#define ORRERY_COMMANDS_ORRERY_COMMON_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>

#define SIGNIFICANCE 0.05

struct estimate {
    size_t count;
    double mean;
    double deviation; /* of one run. Like the margin, it is NAN when there is only one */
    double margin;    /* half the width of the mean's interval, by Student's t */
};

struct estimate estimate_mean(const double *values, size_t count);

struct comparison {
    double t, degrees_of_freedom, p; /* Welch's test, two-sided */
    bool is_significant;
    /* Of a's mean to b's, by Fieller's theorem. It excludes 1 just when the test is significant. */
    double ratio, ratio_low, ratio_high;
};

/* Each needs two runs or more, of values that are not negative. */
struct comparison estimate_compare(const struct estimate *a, const struct estimate *b);

#endif
