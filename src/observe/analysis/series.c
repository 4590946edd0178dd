#include "observe/analysis/series.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_HALVINGS = 31
};

static const double NARROWEST_BIN = 0x1p-40;

double series_width(size_t count, double date)
{
    int exponent = 0;

    frexp(fmax(date / (double)count, NARROWEST_BIN), &exponent);
    return ldexp(1, exponent);
}

static void widen(struct series *series, double width)
{
    if (!series->bins) {
        series->bins = allocate_zeroed(series->count, sizeof *series->bins);
        series->width = width;
    }
    if (width <= series->width)
        return;

    int halvings = MIN(ilogb(width / series->width), MOST_HALVINGS);
    for (size_t i = 1; i < series->count; i++) {
        double amount = series->bins[i];

        series->bins[i] = 0;
        series->bins[i >> halvings] += amount;
    }
    series->width = width;
}

void series_reach(struct series *series, double date)
{
    if (date >= series->width * (double)series->count)
        widen(series, series_width(series->count, date));
}

void series_add(struct series *series, double start, double end, double amount)
{
    if (amount <= 0)
        return;
    series_reach(series, end);

    double from = start / series->width;
    double to = end / series->width;
    size_t first = (size_t)from;
    size_t last = (size_t)to;
    if (first >= last) {
        series->bins[last] += amount;
        return;
    }

    double per_bin = amount / (to - from);
    series->bins[first] += per_bin * ((double)first + 1 - from);
    for (size_t i = first + 1; i < last; i++)
        series->bins[i] += per_bin;
    series->bins[last] += per_bin * (to - (double)last);
}

void series_absorb(struct series *series, struct series *other)
{
    if (!other->bins)
        return;
    widen(series, other->width);
    widen(other, series->width);
    for (size_t i = 0; i < series->count; i++)
        series->bins[i] += other->bins[i];
    free(other->bins);
    *other = (struct series){.count = other->count};
}
