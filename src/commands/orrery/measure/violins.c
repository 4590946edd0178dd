#include "commands/orrery/measure/violins.h"

#include "base/memory.h"
#include "commands/orrery/common/plot.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum {
    SIDE_POINTS = 64,
    OUTLINE_POINTS = 2 * SIDE_POINTS,
    MOST_DOTS = 1000
};

/* The violins are 1 apart. */
static const double HALF_WIDTH = 0.35;
static const double DOT_SPREAD = 0.24;

struct violin {
    struct plot_point outline[OUTLINE_POINTS], dots[MOST_DOTS];
    size_t dot_count;
    char *name;
};

static double density(const struct series *series, double bandwidth, double seconds)
{
    double sum = 0;

    if (bandwidth == 0)
        return 1;
    for (size_t i = 0; i < series->count; i++)
        sum += gsl_ran_gaussian_pdf(seconds - series->seconds[i], bandwidth);
    return sum;
}

/* A Gaussian kernel estimate, with Silverman's bandwidth. */
static void trace_outline(struct violin *violin, const struct series *series, double centre)
{
    double bandwidth = 0.9 * series_estimate(series).deviation * pow((double)series->count, -0.2);
    double low = fmax(0, gsl_stats_min(series->seconds, 1, series->count) - 2 * bandwidth);
    double high = gsl_stats_max(series->seconds, 1, series->count) + 2 * bandwidth;
    double peak = 0;

    for (int i = 0; i < SIDE_POINTS; i++) {
        double seconds = low + (high - low) * i / (SIDE_POINTS - 1);
        violin->outline[i] =
            (struct plot_point){.x = density(series, bandwidth, seconds), .y = seconds};
        peak = fmax(peak, violin->outline[i].x);
    }
    for (int i = 0; i < SIDE_POINTS; i++) {
        struct plot_point *right = &violin->outline[i];
        double width = HALF_WIDTH * right->x / peak;
        right->x = centre + width;
        violin->outline[OUTLINE_POINTS - 1 - i] =
            (struct plot_point){.x = centre - width, .y = right->y};
    }
}

/* From left to right in the order of the runs, so that a drift shows. */
static void place_dots(struct violin *violin, const struct series *series, double centre)
{
    violin->dot_count = series->count < MOST_DOTS ? series->count : MOST_DOTS;
    for (size_t i = 0; i < violin->dot_count; i++) {
        double share = (double)i / (double)(violin->dot_count - 1);
        violin->dots[i].x = centre + DOT_SPREAD * (share - 0.5);
        violin->dots[i].y = series->seconds[i * series->count / violin->dot_count];
    }
}

void violins_save(const char *path, const char *title, const struct series pair[2])
{
    static const char *const names[] = {"A", "B"};
    struct violin *violins = allocate_zeroed(2, sizeof *violins);
    struct plot_point means[2];
    struct plot_series drawn[5];
    size_t count = 0;

    for (int i = 0; i < 2; i++) {
        struct violin *violin = &violins[i];
        struct estimate estimate = series_estimate(&pair[i]);
        char *command = series_command(&pair[i]);
        violin->name = format_text("%s: %s", names[i], command);
        free(command);
        trace_outline(violin, &pair[i], i);
        place_dots(violin, &pair[i], i);
        means[i] = (struct plot_point){i, estimate.mean, estimate.mean - estimate.margin,
                                       estimate.mean + estimate.margin};
        drawn[count++] =
            (struct plot_series){violin->name, PLOT_AREA, i, violin->outline, OUTLINE_POINTS};
        drawn[count++] = (struct plot_series){NULL, PLOT_DOTS, i, violin->dots, violin->dot_count};
    }
    drawn[count++] = (struct plot_series){"Mean, with its 95% confidence interval", PLOT_MARKS,
                                          PLOT_BLACK, means, 2};

    struct plot plot = {.title = title,
                        .x = {.names = names, .name_count = 2},
                        .y = {.label = "Predicted time", .unit = "s"},
                        .series = drawn,
                        .series_count = count};
    plots_save(path, &plot, 1);
    free(violins[0].name);
    free(violins[1].name);
    free(violins);
}
