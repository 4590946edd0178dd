/* Amounts over time for many lines, in a fixed number of bins that widen as the job goes on. */
#ifndef ORRERY_OBSERVE_ANALYSIS_SERIES_H
#define ORRERY_OBSERVE_ANALYSIS_SERIES_H

#include <stdbool.h>
#include <stddef.h>

struct series {
    size_t bin_count, line_count;
    double width, per_width; /* seconds, a power of two; and its inverse */
    /* By bin and then by line, so that a date's share the cache. Read them once settled. */
    double **bins;
    /* What a long spread adds to each bin from that one on. NULL while there has been none. */
    double **rises;
    bool has_rises;
};

/* It has no lines yet. */
struct series series_create(size_t bin_count);

/* It then has at least that many lines. */
void series_make_lines(struct series *series, size_t count);

/* Widens the bins, if need be, until they reach that date. */
void series_reach(struct series *series, double date);

/* Puts all that was added into the bins. */
void series_settle(struct series *series);

/* Moves the amounts of one line to another. */
void series_move(struct series *series, size_t from, size_t to);

/* An amount that is spread evenly over a time, by the bins that it falls in. */
struct spread_amount {
    size_t first, last;
    double in_first, in_between, in_last;
};

/* Valid until the series next reaches further. */
static inline struct spread_amount series_spread(struct series *series, double start, double end,
                                                 double amount)
{
    if (end * series->per_width >= (double)(ptrdiff_t)series->bin_count)
        series_reach(series, end);

    double from = start * series->per_width;
    double to = end * series->per_width;
    ptrdiff_t first = (ptrdiff_t)from;
    ptrdiff_t last = (ptrdiff_t)to;
    if (first >= last)
        return (struct spread_amount){.first = last, .last = last, .in_last = amount};

    double per_bin = amount / (to - from);
    return (struct spread_amount){first, last, per_bin * ((double)first + 1 - from), per_bin,
                                  per_bin * (to - (double)last)};
}

void series_add_between(struct series *series, size_t line, const struct spread_amount *amount);

static inline void series_add(struct series *series, size_t line,
                              const struct spread_amount *amount)
{
    series->bins[amount->last][line] += amount->in_last;
    if (amount->first == amount->last)
        return;
    series->bins[amount->first][line] += amount->in_first;
    if (amount->first + 1 < amount->last)
        series_add_between(series, line, amount);
}

#endif
