/* orrery calibrate: from a real machine, or from its timings, to a platform file. */
#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/calibrate/fit_report.h"
#include "commands/orrery/calibrate/full_nodes.h"
#include "commands/orrery/calibrate/lstopo.h"
#include "commands/orrery/calibrate/platform_file.h"
#include "commands/orrery/calibrate/request.h"
#include "commands/orrery/calibrate/run.h"
#include "commands/orrery/calibrate/shape.h"
#include "commands/orrery/calibrate/timings/readers.h"
#include "commands/orrery/calibrate/timings/source.h"
#include "commands/orrery/common/input.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/common/subcommands.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <sys/stat.h>

static const double NOMINAL_SPEED = 1e10;

/* NULL if the platform goes to no ordinary file. */
static char *plot_beside(const char *platform)
{
    const char *dot = strrchr(platform, '.');
    size_t stem = dot && strcasecmp(dot, ".xml") == 0 ? (size_t)(dot - platform) : strlen(platform);
    struct stat status;

    if (is_standard_output(platform) || (lstat(platform, &status) == 0 && !S_ISREG(status.st_mode)))
        return NULL;
    return format_text("%.*s.svg", (int)stem, platform);
}

static void check_outputs(const struct request *request)
{
    const char *outputs[] = {request->record, request->platform, request->plot};

    for (size_t i = 0; i < LENGTH_OF(outputs); i++) {
        if (!outputs[i])
            continue;
        output_check(outputs[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            output_protect(outputs[i], outputs[earlier]);
        for (size_t input = 0; input < request->input_count; input++)
            output_protect(outputs[i], request->inputs[input].path);
        output_protect(outputs[i], request->lstopo);
    }
}

/* Those of two ranks join the round trips, which alone are enough for a simpler fit. */
static void sort_out(struct timings *timings, struct rows *rows, const struct rows *read)
{
    for (const struct row *row = read->items; row < read->items + read->count; row++) {
        enum place place = row_crosses_network(row) ? PLACE_BETWEEN : PLACE_WITHIN;
        bool bounces =
            row->benchmark == BENCHMARK_PINGPONG || row->benchmark == BENCHMARK_MULTI_LAT;

        if (bounces && layout_ranks(row->layout) == 2)
            samples_add(&timings->at[place].of[OPERATION_ROUND_TRIP], row->bytes, 2 * row->seconds);
        else
            rows_add(rows, row->benchmark, row->layout, row->bytes, row->seconds);
    }
}

static void read_input(struct timings *timings, struct rows *rows, struct input input)
{
    char *text = input_read(input.path);
    struct lines source = source_of_text(text, input.path);
    struct samples *round_trips = &timings->at[input.place].of[OPERATION_ROUND_TRIP];
    struct layout layout = input.place == PLACE_WITHIN ? (struct layout){1, 2} : input.layout;
    size_t before = round_trips->count;
    struct rows read = {0};
    bool is_own = is_record(text);

    if (is_own)
        read_record(timings, &source);
    else if (is_table(text))
        read_table(&read, &source);
    else if (is_imb(text))
        read_imb(&read, layout, &source);
    else if (is_osu(text) && !has_csv_header(text))
        read_osu(&read, layout, &source);
    else
        read_csv(round_trips, &source);
    if (!is_own && read.count == 0 && round_trips->count == before)
        die("%s has no timings", input.path);
    sort_out(timings, rows, &read);
    free(read.items);
    free(text);
}

static void save_text(const char *path, const char *text)
{
    struct held_output output;

    fputs(text, held_output_open(&output, path));
    held_output_close(&output);
}

static void check_round_trips(const struct timings *timings)
{
    if (!timings_cover(timings, timings_main_place(timings)))
        die("no message was timed: the benchmark needs one job of two ranks or more, and so a "
            "launcher and a compiler of the same MPI");
}

static void measure(struct timings *timings, const struct request *request)
{
    struct command compiler = option_command(request->compiler ? request->compiler : "mpicc");
    struct command launcher = option_command(request->launcher ? request->launcher : "mpiexec");

    if (request->ranks || launcher.count == 1) {
        command_add(&launcher, "-n");
        command_add(&launcher, request->ranks ? request->ranks : "2");
    }
    char *text =
        run_benchmark(&compiler, &launcher, request->largest ? request->largest : DEFAULT_LARGEST,
                      request->rounds ? request->rounds : DEFAULT_ROUNDS);
    struct lines source = source_of_text(text, "the benchmark's output");

    if (!is_record(text))
        die("%s did not pass on what the benchmark printed", launcher.words[0]);
    read_record(timings, &source);
    check_round_trips(timings);
    if (request->record)
        save_text(request->record, text);
    free(text);
}

/* Runs the same test as a simulated job of one rank, whose measured second is a second. */
static struct timings time_this_machine(void)
{
    struct timings timings = {0};
    char *smpicc = installed_folder("smpicc");
    char *text = run_benchmark(&(struct command){&smpicc, 1, 1}, &(struct command){0}, "1024", "2");
    struct lines source = source_of_text(text, "the benchmark's output");

    read_record(&timings, &source);
    free(text);
    free(smpicc);
    return timings;
}

static double speed_of_this_machine(const struct timings *there)
{
    struct timings here = time_this_machine();

    /* On the same processor, a second measurement would add only its noise. */
    if (here.processor && there->processor && strcmp(here.processor, there->processor) == 0)
        return 1 / samples_undisturbed(&there->speed.alone);
    if (here.speed.alone.count == 0)
        die("cannot time this machine: give --host-speed");
    return 1 / samples_undisturbed(&here.speed.alone);
}

static void choose_speeds(struct machine *machine, const struct request *request)
{
    const struct timings *timings = machine->timings;
    bool is_measured = timings->speed.together.count > 0;

    machine->speed =
        is_measured ? 1 / samples_undisturbed(&timings->speed.together) : NOMINAL_SPEED;
    machine->host_speed = request->host_speed;
    if (machine->host_speed == 0)
        machine->host_speed = is_measured ? speed_of_this_machine(timings) : NOMINAL_SPEED;
}

/* The release that our benchmark met, unless the user names another, or another family. */
static const char *choose_library(const char *named, const char *met)
{
    static const char *const signs[][2] = {{"CRAY MPICH", "cray"},     {"Open MPI v1.", "ompi3"},
                                           {"Open MPI v2.", "ompi3"},  {"Open MPI v3.", "ompi3"},
                                           {"Open MPI v4.0", "ompi3"}, {"Open MPI v4.", "ompi4"},
                                           {"Open MPI", "ompi5"}};

    for (size_t i = 0; met && i < LENGTH_OF(signs); i++) {
        const char *family = library_kinds[library_find(signs[i][1])].family;

        if (strstr(met, signs[i][0]) && (!named || strcmp(named, family) == 0))
            return signs[i][1];
    }
    return named ? named : "mpich";
}

static void choose_hosts(struct machine *machine)
{
    const struct timings *timings = machine->timings;
    struct wiring *wiring = &machine->wiring;

    if (wiring->hosts == 0)
        wiring->hosts = timings_cover(timings, PLACE_BETWEEN) ? DEFAULT_HOSTS : 1;
    if (!machine_assumes_network(machine))
        return;
    if (!timings_of_node(timings)->is_thorough)
        die("no message between nodes was timed, so the platform cannot have %u hosts",
            wiring->hosts);
    warn("no message between nodes was timed, so the network is an assumed one");
}

static void choose_cores(struct machine *machine)
{
    const struct timings *timings = machine->timings;
    struct shape *shape = &machine->view.shape;
    bool has_neighbours = timings_cover(timings, PLACE_WITHIN);

    if (shape->cores == 0)
        shape->cores = MAX(timings->cores, has_neighbours ? 2U : 1U);
    *shape = shape_complete(*shape, 1);
    if (machine_assumes_nodes(machine) && !has_neighbours)
        warn("no message within a node was timed, so all of its inside is assumed");
    else if (!timings_of_node(timings)->is_thorough && shape->cores > 1 && !has_neighbours)
        warn("no message within a node was timed, so they will take as long as between nodes");
    if (timings_of_node(timings)->is_thorough && shape->cores > timings->cores)
        warn("%u of the %u cores had ranks, so what a full node shares is assumed", timings->cores,
             shape->cores);
}

/* Each figure comes straight from the timings that show it. */
static void fit_directly(struct machine *machine, const struct request *request)
{
    struct held_output output;

    check_round_trips(machine->timings);
    choose_hosts(machine);
    choose_cores(machine);
    machine_fit(machine, true);
    choose_speeds(machine, request);

    struct machine_errors errors = errors_measure(machine);
    platform_file_write(machine, held_output_open(&output, request->platform));
    held_output_close(&output);
    if (request->plot)
        fit_plot(request->plot, machine, &errors);
    fit_warn_if_poor(&errors);
    if (request_may_print(request))
        fit_print(machine, &errors);
    errors_free(&errors);
    free(machine->network.ranges);
}

static void fit(const struct timings *timings, struct rows *rows, const struct request *request,
                struct node_view drawn)
{
    const struct node_timings *node = timings_of_node(timings);
    struct node_view known = request->lstopo ? drawn : shape_seen(node, request->shape.cores);
    struct machine machine = {.timings = timings,
                              .wiring = request->wiring,
                              .selector = choose_library(request->selector, timings->library),
                              .given = request->shape,
                              .is_shape_seen = known.shape.cores > 0,
                              .view = shape_merge(request->shape, known)};

    if (rows->count > 0 || request->eager_limit ||
        (request_describes_node(request) && !node->is_thorough)) {
        if (rows->count == 0)
            check_round_trips(timings);
        choose_speeds(&machine, request);
        fit_full_nodes(rows, &machine, request);
    } else {
        fit_directly(&machine, request);
    }
    if (request_may_print(request))
        printf("Wrote %s%s%s\n", request->platform, request->plot ? " and " : "",
               request->plot ? request->plot : "");
}

int calibrate_command(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    struct timings timings = {0};
    struct rows rows = {0};

    if (request.platform && !request.plot)
        request.plot = plot_beside(request.platform);
    check_outputs(&request);

    struct node_view drawn = request.lstopo ? lstopo_read(request.lstopo) : (struct node_view){0};
    if (request.input_count == 0)
        measure(&timings, &request);
    for (size_t i = 0; i < request.input_count; i++)
        read_input(&timings, &rows, request.inputs[i]);
    if (request.platform)
        fit(&timings, &rows, &request, drawn);
    finish_printing();
}
