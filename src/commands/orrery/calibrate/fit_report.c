#include "commands/orrery/calibrate/fit_report.h"

#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/common/plot.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_DOTS = 2000,
    LINE_POINTS = 1000,
    DIGITS = 3
};

static const double POOR_ERROR = 0.15;

struct errors {
    size_t sizes;
    double median, ninth_decile;
};

static struct points measured_at(const struct machine *machine, enum place place)
{
    return samples_summarise(&machine->timings->at[place].of[OPERATION_ROUND_TRIP], 0.5);
}

static double error_at(const struct machine *machine, enum place place, const struct point *point)
{
    return network_time(&machine->network, place, point->size) / point->seconds - 1;
}

static struct errors errors_at(const struct machine *machine, enum place place)
{
    struct points points = measured_at(machine, place);
    double *sorted = allocate(points.count, sizeof *sorted);

    for (size_t i = 0; i < points.count; i++)
        sorted[i] = fabs(error_at(machine, place, &points.items[i]));
    gsl_sort(sorted, 1, points.count);

    struct errors errors = {points.count,
                            gsl_stats_median_from_sorted_data(sorted, 1, points.count),
                            gsl_stats_quantile_from_sorted_data(sorted, 1, points.count, 0.9)};
    free(sorted);
    free(points.items);
    return errors;
}

static void print_quantity(const char *before, double value, const char *unit)
{
    char *text = format_quantity(value, DIGITS, unit);

    printf("%s%s", before, text);
    free(text);
}

static void print_place(const struct machine *machine, enum place place)
{
    struct errors errors = errors_at(machine, place);

    printf("Messages %s:", place_name(place));
    print_quantity(" ", network_time(&machine->network, place, ENVELOPE), "s");
    print_quantity(" if empty, ", machine->network.routes[place].bandwidth, "B/s");
    printf(" if large\n  median error %.1f%% over %zu sizes; nine in ten are within %.1f%%\n",
           100 * errors.median, errors.sizes, 100 * errors.ninth_decile);
}

static void print_speeds(const struct machine *machine)
{
    const struct timings *timings = machine->timings;

    if (timings->speed.alone.count == 0) {
        puts("Not measured, so nominal: the speed of a core");
        return;
    }
    print_quantity("Speed of a core: ", machine->speed, "flop/s");
    print_quantity(", against ", machine->host_speed, "flop/s");
    puts(" where the simulation runs");
    printf("With all of a node's ranks busy, arithmetic takes %.2f times as long",
           rates_slowdown(&timings->speed));
    if (timings->memory.alone.count > 0)
        printf(", which that speed allows for,\n  and copying memory %.2f times",
               rates_slowdown(&timings->memory));
    putchar('\n');
}

void fit_print(const struct machine *machine)
{
    const struct timings *timings = machine->timings;
    const struct network *network = &machine->network;

    for (int place = 0; place < PLACES; place++) {
        if (timings_cover(timings, place))
            print_place(machine, place);
    }
    fputs("Ranges of sizes start at: 0", stdout);
    for (size_t i = 1; i < network->range_count; i++)
        printf(", %.0f", network->ranges[i].from - ENVELOPE);
    puts(" bytes");
    if (timings->at[timings_main_place(timings)].has_thresholds)
        printf("Sends wait for their receiver from %.0f bytes\n", network->detached_limit);
    else
        puts("Not measured, so assumed: thresholds, overheads and polling costs");
    print_speeds(machine);
    printf("Hosts: %u. Cores in each: %u\n", machine->hosts, machine->cores);
}

void fit_warn_if_poor(const struct machine *machine)
{
    for (int place = 0; place < PLACES; place++) {
        double error =
            timings_cover(machine->timings, place) ? errors_at(machine, place).median : 0;
        if (error > POOR_ERROR)
            warn("the fit %s is poor: its median error is %.0f%%", place_name(place), 100 * error);
    }
}

struct drawing {
    struct plot_point times[MOST_DOTS], errors[MOST_DOTS], model[LINE_POINTS];
    size_t dot_count;
    char *measured_name, *model_name, *error_name;
};

static void draw_place(struct drawing *drawing, const struct machine *machine, enum place place)
{
    struct points points = measured_at(machine, place);
    double smallest = fmax(1, points.items[0].size - ENVELOPE);
    double largest = points.items[points.count - 1].size - ENVELOPE;

    drawing->dot_count = points.count < MOST_DOTS ? points.count : MOST_DOTS;
    for (size_t i = 0; i < drawing->dot_count; i++) {
        const struct point *point = &points.items[i * points.count / drawing->dot_count];
        double bytes = point->size - ENVELOPE;
        drawing->times[i] = (struct plot_point){.x = bytes, .y = point->seconds};
        drawing->errors[i] =
            (struct plot_point){.x = bytes, .y = 100 * error_at(machine, place, point)};
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        double bytes = smallest * pow(largest / smallest, i / (LINE_POINTS - 1.0));
        drawing->model[i] = (struct plot_point){
            .x = bytes, .y = network_time(&machine->network, place, bytes + ENVELOPE)};
    }
    drawing->measured_name = format_text("Measured %s: the median of each size", place_name(place));
    drawing->model_name = format_text("Simulated %s", place_name(place));
    drawing->error_name = format_text("Messages %s: median error %.1f%%", place_name(place),
                                      100 * errors_at(machine, place).median);
    free(points.items);
}

void fit_plot(const char *path, const struct machine *machine)
{
    struct drawing *drawings = allocate_zeroed(PLACES, sizeof *drawings);
    struct plot_series times[2 * PLACES];
    struct plot_series errors[PLACES];
    size_t count = 0;

    for (int place = 0; place < PLACES; place++) {
        struct drawing *drawing = &drawings[place];
        int colour = 2 * (int)count;
        if (!timings_cover(machine->timings, place))
            continue;
        draw_place(drawing, machine, place);
        times[2 * count] = (struct plot_series){drawing->measured_name, PLOT_DOTS, colour,
                                                drawing->times, drawing->dot_count};
        times[2 * count + 1] = (struct plot_series){drawing->model_name, PLOT_LINE, colour + 1,
                                                    drawing->model, LINE_POINTS};
        errors[count++] = (struct plot_series){drawing->error_name, PLOT_DOTS, colour,
                                               drawing->errors, drawing->dot_count};
    }

    struct axis sizes = {.label = "Size of the message", .unit = "B", .scale = AXIS_LOG10};
    struct axis seconds = {.label = "Half a round trip", .unit = "s", .scale = AXIS_LOG10};
    struct axis shares = {.label = "Simulated less measured (%)", .includes_zero = true};
    struct plot plots[] = {{"Ping-pong, measured and simulated", sizes, seconds, times, 2 * count},
                           {"Error of the fit", sizes, shares, errors, count}};
    plots_save(path, plots, LENGTH_OF(plots));
    for (int place = 0; place < PLACES; place++) {
        free(drawings[place].measured_name);
        free(drawings[place].model_name);
        free(drawings[place].error_name);
    }
    free(drawings);
}
