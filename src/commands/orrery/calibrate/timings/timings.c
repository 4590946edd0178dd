#include "commands/orrery/calibrate/timings/timings.h"

#include "base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* An overhead may be too short for the clock, and errors are shares of times. */
static const double SHORTEST_TIME = 1e-10;

void samples_add(struct samples *samples, double bytes, double value)
{
    samples->items =
        make_room(samples->items, samples->count, &samples->capacity, sizeof(struct sample));
    samples->items[samples->count++] = (struct sample){bytes, value};
}

static double *values_of(const struct sample *items, size_t count)
{
    double *values = allocate(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = items[i].value;
    return values;
}

static double median_value(const struct sample *items, size_t count)
{
    double *values = values_of(items, count);
    double median = gsl_stats_median(values, 1, count);
    free(values);
    return median;
}

double samples_median(const struct samples *samples, double otherwise)
{
    return samples->count > 0 ? median_value(samples->items, samples->count) : otherwise;
}

double samples_undisturbed(const struct samples *samples)
{
    double *values = values_of(samples->items, samples->count);

    gsl_sort(values, 1, samples->count);
    double quartile = gsl_stats_quantile_from_sorted_data(values, 1, samples->count, 0.25);
    free(values);
    return quartile;
}

double rates_slowdown(const struct rates *rates)
{
    return samples_undisturbed(&rates->together) / samples_undisturbed(&rates->alone);
}

static int by_bytes(const void *left, const void *right)
{
    const struct sample *a = left;
    const struct sample *b = right;

    return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

struct points samples_summarise(const struct samples *samples, double factor)
{
    if (samples->count == 0)
        return (struct points){0};

    struct sample *sorted = duplicate(samples->items, samples->count, sizeof *sorted);
    struct points points = {.items = allocate(samples->count, sizeof(struct point))};

    qsort(sorted, samples->count, sizeof *sorted, by_bytes);
    for (size_t start = 0, end = 0; start < samples->count; start = end) {
        while (end < samples->count && sorted[end].bytes == sorted[start].bytes)
            end++;
        double seconds = fmax(SHORTEST_TIME, factor * median_value(&sorted[start], end - start));
        points.items[points.count++] =
            (struct point){sorted[start].bytes + ENVELOPE, seconds, seconds};
    }
    free(sorted);
    return points;
}

const struct node_timings *timings_of_node(const struct timings *timings)
{
    static const struct node_timings none;
    const struct node_timings *fullest = &none;

    for (size_t i = 0; i < timings->node_count; i++)
        if (timings->nodes[i].cores >= fullest->cores)
            fullest = &timings->nodes[i];
    return fullest;
}

enum place timings_main_place(const struct timings *timings)
{
    return timings_cover(timings, PLACE_BETWEEN) ? PLACE_BETWEEN : PLACE_WITHIN;
}

const char *place_name(enum place place)
{
    return place == PLACE_WITHIN ? "within a node" : "between nodes";
}
