/* One axis of a plot: its range, its ticks and their text. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_AXIS_H
#define ORRERY_COMMANDS_ORRERY_COMMON_AXIS_H

#include <stdbool.h>
#include <stddef.h>

enum axis_scale {
    AXIS_LINEAR,
    AXIS_LOG10,
    AXIS_LOG2
};

struct axis {
    const char *label;
    const char *unit; /* if set, ticks have it after a prefix, as in "10 µs" */
    enum axis_scale scale;
    bool includes_zero;
    /* If set, the axis has these names at 0, 1, 2... in place of numbers. */
    const char *const *names;
    size_t name_count;
};

/* An axis fitted to its data. All are in steps of the scale: logarithms, where it has them. */
struct ruler {
    const struct axis *axis;
    double low, high, step;
};

/* Show it every value, then round it. */
struct ruler ruler_start(const struct axis *axis);
void ruler_include(struct ruler *ruler, double value);
void ruler_round(struct ruler *ruler);

/* From 0 to 1. It is not finite for a value that the scale cannot show. */
double ruler_place(const struct ruler *ruler, double value);

/* False past the last tick. */
bool ruler_tick(const struct ruler *ruler, int index, double *value);

/* To free. */
char *ruler_text(const struct ruler *ruler, double value);

/* As "12.3 µs", to free. */
char *format_quantity(double value, int digits, const char *unit);

#endif
