/* orrery calibrate: from a real machine, or from its timings, to a platform file. */
#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/calibrate/fit_report.h"
#include "commands/orrery/calibrate/full_nodes.h"
#include "commands/orrery/calibrate/readers.h"
#include "commands/orrery/calibrate/request.h"
#include "commands/orrery/calibrate/run.h"
#include "commands/orrery/calibrate/source.h"
#include "commands/orrery/common/input.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/common/subcommands.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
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
    }
}

/* Those of two ranks join the round trips, which alone are enough for a simpler fit. */
static void sort_out(struct timings *timings, struct rows *rows, const struct rows *read)
{
    for (const struct row *row = read->items; row < read->items + read->count; row++) {
        enum place place = row_crosses_network(row) ? PLACE_BETWEEN : PLACE_WITHIN;

        if (row->benchmark == BENCHMARK_PINGPONG && layout_ranks(row->layout) == 2)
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
        return 1 / samples_mean(&there->speed.alone);
    if (here.speed.alone.count == 0)
        die("cannot time this machine: give --host-speed");
    return 1 / samples_mean(&here.speed.alone);
}

static void choose_speeds(struct machine *machine, const struct request *request)
{
    const struct timings *timings = machine->timings;
    bool is_measured = timings->speed.together.count > 0;

    machine->speed = is_measured ? 1 / samples_mean(&timings->speed.together) : NOMINAL_SPEED;
    machine->host_speed = request->host_speed;
    if (machine->host_speed == 0)
        machine->host_speed = is_measured ? speed_of_this_machine(timings) : NOMINAL_SPEED;
}

static void choose_size(struct machine *machine, const struct request *request)
{
    const struct timings *timings = machine->timings;
    bool has_network = timings_cover(timings, PLACE_BETWEEN);

    machine->hosts = has_network ? DEFAULT_HOSTS : 1;
    if (request->hosts)
        machine->hosts = request->hosts;
    if (machine->hosts > 1 && !has_network)
        die("no message between nodes was timed, so the platform cannot have %u hosts",
            machine->hosts);

    machine->cores = timings_cover(timings, PLACE_WITHIN) ? 2 : 1;
    if (request->shape.cores || timings->cores)
        machine->cores = request->shape.cores ? request->shape.cores : timings->cores;
    if (machine->cores > 1 && !timings_cover(timings, PLACE_WITHIN))
        warn("no message within a node was timed, so they will take as long as between nodes");
}

static void fit_round_trips(const struct timings *timings, const struct request *request)
{
    struct machine machine = {.timings = timings, .selector = request->selector};

    if (request_describes_node(request))
        die(NODE_OPTIONS_NEED_ROWS);
    check_round_trips(timings);
    choose_size(&machine, request);
    machine.network = network_fit(timings);
    choose_speeds(&machine, request);
    platform_file_save(request->platform, &machine);
    if (request->plot)
        fit_plot(request->plot, &machine);
    fit_warn_if_poor(&machine);
    if (request_may_print(request))
        fit_print(&machine);
    free(machine.network.ranges);
}

static void fit(const struct timings *timings, struct rows *rows, const struct request *request)
{
    if (rows->count > 0) {
        struct machine machine = {.timings = timings};

        choose_speeds(&machine, request);
        fit_full_nodes(rows, &machine, request);
    } else {
        fit_round_trips(timings, request);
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
    if (request.input_count == 0)
        measure(&timings, &request);
    for (size_t i = 0; i < request.input_count; i++)
        read_input(&timings, &rows, request.inputs[i]);
    if (request.platform)
        fit(&timings, &rows, &request);
    finish_printing();
}
