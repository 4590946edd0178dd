/* From the times of a run's first steps to the time of the rest. */
#ifndef ORRERY_STEPS_FORECAST_H
#define ORRERY_STEPS_FORECAST_H

#include <stdbool.h>
#include <stddef.h>

enum {
    FEWEST_STEPS_TO_FORECAST = 5
};

struct forecast_rule {
    size_t total;  /* the steps of the real run */
    double error;  /* the relative standard error of the mean step that suffices; or 0 */
    size_t enough; /* steps that suffice whatever that error is; or 0 */
    /* The times have this machine's noise, which wanders, so more steps may never lessen it. */
    bool are_measured;
    bool bears_noise; /* the usual count suffices, if the error is not far above `error` */
};

enum verdict {
    VERDICT_TOO_FEW,
    VERDICT_TREND,
    VERDICT_TOO_NOISY,
    VERDICT_SETTLED
};

struct forecast {
    enum verdict verdict;
    size_t warm_up;    /* the first steps, which say nothing of the rest */
    size_t period;     /* 1 without a cycle */
    double mean;       /* seconds of a step, over whole cycles */
    double error;      /* the mean's standard error, as a share of it */
    bool has_outliers; /* a step or two make most of that error */
    /* How much a step gains on the one before, as a share of the mean, with its 95% margin. */
    double trend, trend_margin;
    double seconds, margin; /* of the steps yet to come, and half their 95% interval */
};

/* Step i began at dates[i], and `count` steps have ended: no more than the rule's total. */
struct forecast forecast_make(const double *dates, size_t count, const struct forecast_rule *rule);

/* The count at which it is next worth its cost, after one at `count`. */
size_t forecast_next_count(size_t count);

#endif
