/* orrery measure: a prediction with a confidence interval. */
#include "base/message.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/common/subcommands.h"
#include "commands/orrery/measure/experiment.h"

#include <string.h>

enum {
    /* Fewer runs too often agree by chance. */
    LEAST_RUNS_FOR_PRECISION = 5,
    DEFAULT_RUNS_FOR_PRECISION = 100
};

struct request {
    struct plan plan;
    double precision; /* 0 when not given */
    const char *output;
};

static _Noreturn void print_help(void)
{
    fputs("Usage: orrery measure [OPTIONS] -- smpirun ARGUMENTS\n"
          "Repeats a simulation in seeded set-ups, and gives the mean prediction with its 95%\n"
          "confidence interval.\n\n"
          "  -o, --output FILE      write the runs as JSON, for orrery compare\n"
          "  --precision SHARE      stop when the interval is within this much of the mean, such\n"
          "                         as 1%; -n is then the most runs (default 100)\n" PLAN_HELP,
          stdout);
    finish_printing();
}

static struct request read_options(int argc, char **argv)
{
    static const struct option names[] = {PLAN_OPTIONS,
                                          {"output", required_argument, NULL, 'o'},
                                          {"precision", required_argument, NULL, 'p'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct request request = {.plan = PLAN_DEFAULTS};

    for (int option; (option = option_next(argc, argv, "+:n:o:h", names)) != -1;) {
        if (option == 'o')
            request.output = optarg;
        else if (option == 'p')
            request.precision = option_share("--precision", optarg);
        else if (!plan_take_option(&request.plan, option, optarg))
            print_help();
    }
    if (!request.plan.runs)
        request.plan.runs = request.precision > 0 ? DEFAULT_RUNS_FOR_PRECISION : DEFAULT_RUNS;
    return request;
}

static bool is_within(const struct series *series, double precision)
{
    struct estimate estimate = series_estimate(series);

    return estimate.margin <= precision * estimate.mean;
}

int measure_command(int argc, char **argv)
{
    struct request request = read_options(argc, argv);
    struct command command = {argv + optind, argc - optind, 0};
    struct experiment experiment = experiment_start(&request.plan, &command);
    struct series *series = &experiment.series;
    gsl_rng *dice = plan_dice(&request.plan);

    output_check_beside(&command, request.output);
    while (series->count < request.plan.runs) {
        experiment_run(&experiment, dice);
        if (request.precision > 0 && series->count >= LEAST_RUNS_FOR_PRECISION &&
            is_within(series, request.precision))
            break;
    }
    erase_passing_line();
    if (request.precision > 0 && !is_within(series, request.precision))
        warn("%zu runs did not reach a precision of %g%%: allow more with -n", series->count,
             100 * request.precision);
    if (!request.output || strcmp(request.output, "-") != 0) {
        fputs("Predicted time: ", stdout);
        series_print(series);
        experiment_print_variations(&experiment);
    }
    if (request.output)
        document_save(series_to_json(series), request.output);
    gsl_rng_free(dice);
    series_destroy(series);
    finish_printing();
}
