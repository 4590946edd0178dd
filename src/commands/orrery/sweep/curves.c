#include "commands/orrery/sweep/curves.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/units.h"
#include "commands/orrery/common/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CURVES_PER_PLOT = 7, /* one for each colour */
    MOST_GROUPS = 10,
    LOGARITHMIC_SPAN = 20
};

enum view {
    TIME,
    SPEEDUP,
    EFFICIENCY,
    VIEWS
};

/* What the plots share. */
struct chart {
    const struct results *results;
    const struct grid_axis *along;
    struct axis x;
    double *places; /* of each step along it */
    const char **names;
    size_t curve_count;
};

/* The ranks come first, if they vary. The axes before the one found have a single value each. */
static const struct grid_axis *first_that_varies(const struct campaign *campaign)
{
    for (const struct grid_axis *axis = campaign->axes; axis->name; axis++) {
        if (axis->count > 1)
            return axis;
    }
    return NULL;
}

static bool is_along_ranks(const struct chart *chart)
{
    return strcmp(chart->along->name, RANKS_AXIS) == 0;
}

/* Rising numbers get a scale. Anything else is set out by name. */
static void lay_out_x(struct chart *chart)
{
    size_t count = chart->along->count;
    bool is_numeric = true;

    chart->places = allocate_zeroed(count, sizeof *chart->places);
    chart->names = allocate(count, sizeof *chart->names);
    chart->x.label = chart->along->name;
    for (size_t i = 0; i < count; i++) {
        chart->names[i] = axis_value(chart->along, i);
        is_numeric = is_numeric &&
                     units_parse(chart->names[i], QUANTITY_PLAIN, &chart->places[i]) &&
                     (i == 0 || chart->places[i] > chart->places[i - 1]);
    }
    if (!is_numeric) {
        for (size_t i = 0; i < count; i++)
            chart->places[i] = (double)i;
        chart->x.names = chart->names;
        chart->x.name_count = count;
    } else if (is_along_ranks(chart)) {
        chart->x.scale = AXIS_LOG2;
    } else if (chart->places[0] > 0 &&
               chart->places[count - 1] > LOGARITHMIC_SPAN * chart->places[0]) {
        chart->x.scale = AXIS_LOG10;
    }
}

static struct figure figure_in(const struct point_result *point, enum view view)
{
    if (view == TIME)
        return point->seconds;
    return view == SPEEDUP ? point->speedup : point->efficiency;
}

static struct plot_series make_curve(const struct chart *chart, size_t curve, enum view view)
{
    size_t count = chart->along->count;
    struct plot_point *points = allocate(count, sizeof *points);
    char *label = point_label(&chart->results->sweep->campaign, curve * count, chart->along);
    const char *name = *label ? label : "predicted";
    size_t missing = 0;

    for (size_t i = 0; i < count; i++) {
        const struct point_result *point = &chart->results->points[curve * count + i];
        struct figure figure = figure_in(point, view);

        points[i] = (struct plot_point){chart->places[i], figure.value, figure.low, figure.high};
        missing += point->failed + point->unfinished;
    }
    name =
        missing ? format_text("%s (lacks %zu of its runs)", name, missing) : duplicate_text(name);
    free(label);
    return (struct plot_series){name, PLOT_MARKS | (chart->x.names ? 0 : PLOT_LINE),
                                (int)(curve % CURVES_PER_PLOT), points, count};
}

static struct plot_series make_ideal(const struct chart *chart, enum view view)
{
    struct plot_point *ends = allocate(2, sizeof *ends);
    double first = chart->places[0];
    double last = chart->places[chart->along->count - 1];

    ends[0] = (struct plot_point){.x = first, .y = 1};
    ends[1] = (struct plot_point){.x = last, .y = view == SPEEDUP ? last / first : 1};
    return (struct plot_series){duplicate_text("ideal"), PLOT_DASHES, PLOT_BLACK, ends, 2};
}

/* One for all the groups of curves. A logarithmic one cannot show a time of 0. */
static enum axis_scale scale_for_times(const struct results *results)
{
    double least = INFINITY;
    double most = 0;

    for (size_t i = 0; i < results->sweep->campaign.point_count; i++) {
        least = fmin(least, results->points[i].seconds.value);
        most = fmax(most, results->points[i].seconds.value);
    }
    return least > 0 && most > LOGARITHMIC_SPAN * least ? AXIS_LOG10 : AXIS_LINEAR;
}

static struct plot make_plot(const struct chart *chart, size_t group, enum view view)
{
    static const char *const titles[VIEWS] = {"Predicted time", "Speedup over the fewest ranks",
                                              "Parallel efficiency"};
    enum axis_scale time_scale = scale_for_times(chart->results);
    const struct axis y[VIEWS] = {
        {"time", "s", time_scale, .includes_zero = time_scale == AXIS_LINEAR},
        {"speedup", .scale = AXIS_LOG2},
        {"efficiency", .includes_zero = true},
    };
    bool has_bars = chart->results->sweep->campaign.repeats > 1;
    struct plot_series *series = allocate(CURVES_PER_PLOT + 1, sizeof *series);
    size_t count = 0;

    for (size_t curve = group * CURVES_PER_PLOT;
         curve < chart->curve_count && count < CURVES_PER_PLOT; curve++)
        series[count++] = make_curve(chart, curve, view);
    if (view != TIME)
        series[count++] = make_ideal(chart, view);
    return (struct plot){format_text("%s%s", titles[view], has_bars ? ", with 95% intervals" : ""),
                         chart->x, y[view], series, count};
}

static void free_plot(const struct plot *plot)
{
    for (size_t i = 0; i < plot->series_count; i++) {
        free((void *)plot->series[i].name);
        free((void *)plot->series[i].points);
    }
    free((void *)plot->series);
    free((void *)plot->title);
}

void curves_write(const struct results *results)
{
    const struct campaign *campaign = &results->sweep->campaign;
    const struct grid_axis lone = {"", json_pack("[s]", "the only point"), 1, 1};
    struct chart chart = {.results = results, .along = first_that_varies(campaign)};
    struct plot plots[MOST_GROUPS * VIEWS];
    size_t count = 0;

    chart.along = chart.along ? chart.along : &lone;
    chart.curve_count = campaign->point_count / chart.along->count;
    if (chart.curve_count > (size_t)MOST_GROUPS * CURVES_PER_PLOT) {
        warn("scaling.svg shows only the first %d of %zu curves; the tables have them all",
             MOST_GROUPS * CURVES_PER_PLOT, chart.curve_count);
        chart.curve_count = (size_t)MOST_GROUPS * CURVES_PER_PLOT;
    }
    lay_out_x(&chart);
    for (int view = TIME; view < (is_along_ranks(&chart) ? VIEWS : SPEEDUP); view++) {
        for (size_t group = 0; group * CURVES_PER_PLOT < chart.curve_count; group++)
            plots[count++] = make_plot(&chart, group, view);
    }

    char *path = folder_file(results->sweep, "scaling.svg");
    plots_save(path, plots, count);
    free(path);
    for (size_t i = 0; i < count; i++)
        free_plot(&plots[i]);
    free(chart.places);
    free(chart.names);
    json_decref((json_t *)lone.values);
}
