#include "commands/orrery/common/axis.h"

#include "base/memory.h"

#include <math.h>

enum {
    MOST_STEPS = 8,
    TICK_DIGITS = 8
};

/* Of the range, at each end, so that no mark touches the frame. */
static const double PADDING = 0.04;

static double to_scale(const struct ruler *ruler, double value)
{
    if (ruler->axis->scale == AXIS_LINEAR)
        return value;
    return ruler->axis->scale == AXIS_LOG2 ? log2(value) : log10(value);
}

struct ruler ruler_start(const struct axis *axis)
{
    struct ruler ruler = {axis, INFINITY, -INFINITY, 1};

    if (axis->includes_zero)
        ruler_include(&ruler, 0);
    return ruler;
}

void ruler_include(struct ruler *ruler, double value)
{
    double scaled = to_scale(ruler, value);

    if (!isfinite(scaled))
        return;
    ruler->low = fmin(ruler->low, scaled);
    ruler->high = fmax(ruler->high, scaled);
}

static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));

    if (least <= 2 * power)
        return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

static void round_linear(struct ruler *ruler)
{
    double size = fmax(fabs(ruler->low), fabs(ruler->high));

    if (ruler->high - ruler->low <= 1e-6 * size) {
        double margin = size > 0 ? size / 100 : 1;
        ruler->low -= margin;
        ruler->high += margin;
    }
    ruler->step = round_step((ruler->high - ruler->low) / MOST_STEPS);
}

static void round_logarithmic(struct ruler *ruler)
{
    if (floor(ruler->high) - ceil(ruler->low) < 1) {
        ruler->low = floor(ruler->low);
        ruler->high = fmax(ceil(ruler->high), ruler->low + 1);
    }
    ruler->step = ceil((ruler->high - ruler->low) / (MOST_STEPS + 2));
}

void ruler_round(struct ruler *ruler)
{
    if (ruler->axis->names) {
        *ruler = (struct ruler){ruler->axis, -0.5, (double)ruler->axis->name_count - 0.5, 1};
        return;
    }
    if (ruler->low > ruler->high) {
        ruler->low = 0;
        ruler->high = 1;
    }
    if (ruler->axis->scale == AXIS_LINEAR)
        round_linear(ruler);
    else
        round_logarithmic(ruler);

    double padding = PADDING * (ruler->high - ruler->low);
    if (!ruler->axis->includes_zero || ruler->low != 0)
        ruler->low -= padding;
    ruler->high += padding;
}

double ruler_place(const struct ruler *ruler, double value)
{
    return (to_scale(ruler, value) - ruler->low) / (ruler->high - ruler->low);
}

bool ruler_tick(const struct ruler *ruler, int index, double *value)
{
    double scaled = (ceil(ruler->low / ruler->step) + index) * ruler->step;

    if (ruler->axis->scale == AXIS_LINEAR)
        *value = scaled;
    else
        *value = pow(ruler->axis->scale == AXIS_LOG2 ? 2 : 10, scaled);
    return scaled <= ruler->high;
}

char *ruler_text(const struct ruler *ruler, double value)
{
    if (ruler->axis->names)
        return duplicate_text(ruler->axis->names[(size_t)value]);
    if (ruler->axis->unit)
        return format_quantity(value, TICK_DIGITS, ruler->axis->unit);
    return format_text("%.*g", TICK_DIGITS, value);
}

char *format_quantity(double value, int digits, const char *unit)
{
    static const char *const prefixes[] = {"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    const int plain = 4;
    /* Nobody counts in kiloseconds. */
    int largest = unit[0] == 's' && !unit[1] ? 0 : plain;
    int thousands = 0;

    if (value != 0 && isfinite(value)) {
        double rounded_up = fabs(value) * (1 + 0.5 * pow(10, -digits));
        thousands = (int)fmax(-plain, fmin(largest, floor(log10(rounded_up) / 3)));
    }
    return format_text("%.*g %s%s", digits, value / pow(1000, thousands),
                       prefixes[plain + thousands], unit);
}
