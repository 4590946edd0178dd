#include "observe/analysis/series.h"

#include "base/memory.h"
#include "observe/analysis/state.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_HALVINGS = 31,
    MOST_BINS_IN_TURN = 4
};

static const double NARROWEST_BIN = 0x1p-39;

struct series series_create(size_t bin_count)
{
    return (struct series){.bin_count = bin_count,
                           .width = NARROWEST_BIN,
                           .per_width = 1 / NARROWEST_BIN,
                           .bins = allocate_zeroed(bin_count, sizeof(double *))};
}

static void lengthen(double **rows, size_t row_count, size_t old_count, size_t count)
{
    for (size_t i = 0; rows && i < row_count; i++) {
        double *longer = analysis_take(count * sizeof *longer);

        memset(longer + old_count, 0, (count - old_count) * sizeof *longer);
        if (old_count > 0) {
            memcpy(longer, rows[i], old_count * sizeof *longer);
            analysis_give(rows[i], old_count * sizeof *longer);
        }
        rows[i] = longer;
    }
}

void series_make_lines(struct series *series, size_t count)
{
    size_t old_count = series->line_count;

    if (count <= old_count)
        return;
    series->line_count = MAX(count, 2 * old_count);
    lengthen(series->bins, series->bin_count, old_count, series->line_count);
    lengthen(series->rises, series->bin_count, old_count, series->line_count);
}

void series_add_between(struct series *series, size_t line, const struct spread_amount *amount)
{
    if (amount->last - amount->first <= MOST_BINS_IN_TURN) {
        for (size_t bin = amount->first + 1; bin < amount->last; bin++)
            series->bins[bin][line] += amount->in_between;
        return;
    }
    if (!series->rises) {
        series->rises = allocate(series->bin_count, sizeof(double *));
        lengthen(series->rises, series->bin_count, 0, series->line_count);
    }
    series->rises[amount->first + 1][line] += amount->in_between;
    series->rises[amount->last][line] -= amount->in_between;
    series->has_rises = true;
}

void series_settle(struct series *series)
{
    if (!series->has_rises)
        return;

    double *level = series->rises[0]; /* none starts there */
    for (size_t i = 1; i < series->bin_count; i++) {
        for (size_t line = 0; line < series->line_count; line++) {
            level[line] += series->rises[i][line];
            series->rises[i][line] = 0;
            series->bins[i][line] += MAX(level[line], 0); /* rounding may leave less */
        }
    }
    memset(level, 0, series->line_count * sizeof *level);
    series->has_rises = false;
}

static void move_amount(double *from, double *to)
{
    *to += *from;
    *from = 0;
}

void series_reach(struct series *series, double date)
{
    int halvings = 0;

    frexp(date * series->per_width / (double)series->bin_count, &halvings);
    if (halvings <= 0)
        return;
    series_settle(series);
    for (size_t i = 1; i < series->bin_count; i++) {
        double *from = series->bins[i];
        double *to = series->bins[i >> MIN(halvings, MOST_HALVINGS)];

        for (size_t line = 0; line < series->line_count; line++)
            move_amount(&from[line], &to[line]);
    }
    series->width = ldexp(series->width, halvings);
    series->per_width = 1 / series->width;
}

void series_move(struct series *series, size_t from, size_t to)
{
    series_settle(series);
    for (size_t i = 0; i < series->bin_count; i++)
        move_amount(&series->bins[i][from], &series->bins[i][to]);
}
