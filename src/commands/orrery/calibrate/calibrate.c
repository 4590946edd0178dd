/* orrery calibrate: from a real machine, or from its timings, to a platform file. */
#include "base/memory.h"
#include "base/message.h"
#include "base/units.h"
#include "commands/orrery/calibrate/fit_report.h"
#include "commands/orrery/calibrate/readers.h"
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

enum {
    DEFAULT_HOSTS = 64,
    MOST_HOSTS = 1 << 20,
    /* The benchmark's own limits. */
    LEAST_LARGEST = 1 << 10,
    MOST_LARGEST = 1 << 29,
    MOST_ROUNDS = 100
};

#define DEFAULT_LARGEST "16777216"
#define DEFAULT_ROUNDS "7"

static const double NOMINAL_SPEED = 1e10;

struct request {
    struct command inputs[PLACES]; /* paths */
    const char *compiler, *launcher, *ranks, *largest, *rounds;
    const char *record, *platform, *plot;
    uint32_t hosts, cores;
    double host_speed;
};

static _Noreturn void print_help(void)
{
    fputs("Usage: orrery calibrate [OPTIONS] -o PLATFORM.xml\n"
          "       orrery calibrate [OPTIONS] --save TIMINGS\n"
          "       orrery calibrate [OPTIONS] --from TIMINGS -o PLATFORM.xml\n"
          "Times a real machine's MPI, and writes a platform that behaves like it.\n\n"
          "To measure:\n"
          "  --mpicc COMMAND     the real MPI's compiler (mpicc)\n"
          "  --launcher COMMAND  what starts its jobs, such as 'srun -N 2 -n 4' (mpiexec)\n"
          "  -n, --ranks N       adds -n N to that (2, if it is a single word)\n"
          "  --largest BYTES     the largest message (" DEFAULT_LARGEST ")\n"
          "  --rounds N          how often each size is timed (" DEFAULT_ROUNDS ")\n"
          "  --save FILE         keep the timings, to fit them later or elsewhere\n"
          "  --source            print the benchmark, for a machine without Orrery\n\n"
          "To fit:\n"
          "  --from FILE         saved timings; or, between nodes, the output of osu_latency or\n"
          "                      a CSV of bytes,round_trip_seconds\n"
          "  --within FILE       the same, within a node\n"
          "  --hosts N           of the platform (64, or 1 if only one node was measured)\n"
          "  --cores N           of each host (the ranks that the first node had, or 1)\n"
          "  --host-speed S      of the machine that will simulate (that of this one)\n"
          "  -o, --output FILE   the platform; - is standard output\n"
          "  --plot FILE         the fit and its error, as SVG (the platform's name, with .svg)\n",
          stdout);
    finish_printing();
}

static _Noreturn void print_source(void)
{
    fputs(input_read(benchmark_source()), stdout);
    finish_printing();
}

static double option_speed(const char *text)
{
    double speed;

    if (!units_parse(text, QUANTITY_SPEED, &speed) || speed <= 0)
        die("--host-speed: '%s' is not %s", text, units_describe(QUANTITY_SPEED));
    return speed;
}

static void take_option(struct request *request, int letter, const char *value)
{
    switch (letter) {
    case 'c':
        request->compiler = value;
        break;
    case 'l':
        request->launcher = value;
        break;
    case 'n':
        option_count("-n", value, 2, MOST_HOSTS);
        request->ranks = value;
        break;
    case 'L':
        option_count("--largest", value, LEAST_LARGEST, MOST_LARGEST);
        request->largest = value;
        break;
    case 'r':
        option_count("--rounds", value, 1, MOST_ROUNDS);
        request->rounds = value;
        break;
    case 's':
        request->record = value;
        break;
    case 'f':
        command_add(&request->inputs[PLACE_BETWEEN], value);
        break;
    case 'w':
        command_add(&request->inputs[PLACE_WITHIN], value);
        break;
    case 'H':
        request->hosts = option_count("--hosts", value, 1, MOST_HOSTS);
        break;
    case 'C':
        request->cores = option_count("--cores", value, 1, MOST_HOSTS);
        break;
    case 'S':
        request->host_speed = option_speed(value);
        break;
    case 'o':
        request->platform = value;
        break;
    case 'p':
        request->plot = value;
        break;
    case 'B':
        print_source();
    default:
        print_help();
    }
}

static bool measures(const struct request *request)
{
    return request->inputs[PLACE_WITHIN].count + request->inputs[PLACE_BETWEEN].count == 0;
}

static struct request read_request(int argc, char **argv)
{
    static const struct option names[] = {
        {"mpicc", required_argument, NULL, 'c'},  {"launcher", required_argument, NULL, 'l'},
        {"ranks", required_argument, NULL, 'n'},  {"largest", required_argument, NULL, 'L'},
        {"rounds", required_argument, NULL, 'r'}, {"save", required_argument, NULL, 's'},
        {"source", no_argument, NULL, 'B'},       {"from", required_argument, NULL, 'f'},
        {"within", required_argument, NULL, 'w'}, {"hosts", required_argument, NULL, 'H'},
        {"cores", required_argument, NULL, 'C'},  {"host-speed", required_argument, NULL, 'S'},
        {"output", required_argument, NULL, 'o'}, {"plot", required_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},         {0}};
    struct request request = {0};

    for (int letter; (letter = option_next(argc, argv, ":n:o:h", names)) != -1;)
        take_option(&request, letter, optarg);
    if (optind < argc)
        die("'orrery calibrate' takes only options, not '%s'. Name timings with --from",
            argv[optind]);
    if (!measures(&request) && (request.compiler || request.launcher || request.ranks ||
                                request.largest || request.rounds || request.record))
        die("--mpicc, --launcher, -n, --largest, --rounds and --save are for measuring, not for "
            "--from");
    if (!request.platform && !request.record)
        die("name the platform to write with -o; 'orrery calibrate --help' says more");
    if (!request.platform && (request.plot || request.hosts || request.cores || request.host_speed))
        die("--plot, --hosts, --cores and --host-speed are for a platform: name it with -o");
    return request;
}

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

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
        for (int place = 0; place < PLACES; place++) {
            for (size_t input = 0; input < request->inputs[place].count; input++)
                output_protect(outputs[i], request->inputs[place].words[input]);
        }
    }
}

static void read_input(struct timings *timings, int place, const char *path)
{
    char *text = input_read(path);
    struct lines source = source_of_text(text, path);
    struct samples *round_trips = &timings->at[place].of[OPERATION_ROUND_TRIP];
    size_t before = round_trips->count;

    if (is_record(text)) {
        read_record(timings, &source);
    } else {
        if (is_osu(text) && !has_csv_header(text))
            read_osu(round_trips, &source);
        else
            read_csv(round_trips, &source);
        if (round_trips->count == before)
            die("%s has no timings", path);
    }
    free(text);
}

static void read_inputs(struct timings *timings, const struct request *request)
{
    for (int place = 0; place < PLACES; place++) {
        for (size_t i = 0; i < request->inputs[place].count; i++)
            read_input(timings, place, request->inputs[place].words[i]);
    }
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
    if (request->cores || timings->cores)
        machine->cores = request->cores ? request->cores : timings->cores;
    if (machine->cores > 1 && !timings_cover(timings, PLACE_WITHIN))
        warn("no message within a node was timed, so they will take as long as between nodes");
}

static void fit(const struct timings *timings, const struct request *request)
{
    struct machine machine = {.timings = timings};

    check_round_trips(timings);
    choose_size(&machine, request);
    machine.network = network_fit(timings);
    choose_speeds(&machine, request);
    platform_file_save(request->platform, &machine);
    if (request->plot)
        fit_plot(request->plot, &machine);
    fit_warn_if_poor(&machine);
    if (!is_standard_output(request->platform) && !is_standard_output(request->plot) &&
        !is_standard_output(request->record)) {
        fit_print(&machine);
        printf("Wrote %s%s%s\n", request->platform, request->plot ? " and " : "",
               request->plot ? request->plot : "");
    }
    free(machine.network.ranges);
}

int calibrate_command(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    struct timings timings = {0};

    if (request.platform && !request.plot)
        request.plot = plot_beside(request.platform);
    check_outputs(&request);
    if (measures(&request))
        measure(&timings, &request);
    else
        read_inputs(&timings, &request);
    if (request.platform)
        fit(&timings, &request);
    finish_printing();
}
