#include "observe/analysis/series.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_HALVINGS = 31
};

static const double NARROWEST_BIN = 0x1p-39;

struct series series_create(size_t bin_count)
{
    return (struct series){.bin_count = bin_count,
                           .width = NARROWEST_BIN,
                           .per_width = 1 / NARROWEST_BIN,
                           .bins = allocate_zeroed(bin_count, sizeof(double *))};
}

void series_make_lines(struct series *series, size_t count)
{
    size_t old_count = series->line_count;

    if (count <= old_count)
        return;
    series->line_count = MAX(count, 2 * old_count);
    for (size_t i = 0; i < series->bin_count; i++) {
        double *longer = pool_take(series->line_count * sizeof *longer);

        memset(longer + old_count, 0, (series->line_count - old_count) * sizeof *longer);
        if (old_count > 0) {
            memcpy(longer, series->bins[i], old_count * sizeof *longer);
            pool_give(series->bins[i], old_count * sizeof *longer);
        }
        series->bins[i] = longer;
    }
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
    for (size_t i = 0; i < series->bin_count; i++)
        move_amount(&series->bins[i][from], &series->bins[i][to]);
}
