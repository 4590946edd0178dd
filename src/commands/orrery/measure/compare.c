/* orrery compare: whether two predictions differ by more than chance. */
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/common/subcommands.h"
#include "commands/orrery/measure/experiment.h"
#include "commands/orrery/measure/violins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct request {
    struct plan plan;
    bool has_plan;
    const char *output, *plot;
    struct command operands; /* before any "--" */
    struct command commands[2];
};

static _Noreturn void print_help(void)
{
    fputs("Usage: orrery compare [OPTIONS] A.json B.json\n"
          "       orrery compare [OPTIONS] 'smpirun ARGUMENTS' 'smpirun ARGUMENTS'\n"
          "       orrery compare [OPTIONS] -- smpirun ARGUMENTS -- smpirun ARGUMENTS\n"
          "Gives the speed-up of B over A, and says whether it is real. A and B are results of\n"
          "orrery measure, or commands, whose runs are then interleaved.\n\n"
          "  -o, --output FILE      write the comparison and its runs as JSON\n"
          "  --plot FILE            draw violin plots as SVG; so does -o FILE.svg\n" PLAN_HELP,
          stdout);
    finish_printing();
}

static bool names_svg(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && strcasecmp(dot, ".svg") == 0;
}

static struct request read_options(int argc, char **argv)
{
    static const struct option names[] = {PLAN_OPTIONS,
                                          {"output", required_argument, NULL, 'o'},
                                          {"plot", required_argument, NULL, 'P'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct request request = {.plan = PLAN_DEFAULTS};

    for (int option; (option = option_next(argc, argv, "-:n:o:h", names)) != -1;) {
        if (option == 1)
            command_add(&request.operands, optarg);
        else if (option == 'P' || (option == 'o' && names_svg(optarg)))
            request.plot = optarg;
        else if (option == 'o')
            request.output = optarg;
        else if (plan_take_option(&request.plan, option, optarg))
            request.has_plan = true;
        else
            print_help();
    }
    if (!request.plan.runs)
        request.plan.runs = DEFAULT_RUNS;
    return request;
}

static bool is_command(const char *operand)
{
    return strpbrk(operand, BLANKS) && access(operand, F_OK) != 0;
}

/* Leaves the commands empty if A and B are files. */
static void find_commands(struct request *request, char **rest)
{
    char **operands = request->operands.words;
    int side = 0;

    for (; *rest; rest++) {
        if (side == 0 && strcmp(*rest, "--") == 0)
            side = 1;
        else
            command_add(&request->commands[side], *rest);
    }
    if (request->commands[0].count > 0 && request->commands[1].count > 0 && !operands)
        return;
    if (!operands || request->operands.count != 2 ||
        request->commands[0].count + request->commands[1].count > 0)
        die("give two results or two commands; 'orrery compare --help' shows how");
    if (is_command(operands[0]) && is_command(operands[1])) {
        request->commands[0] = option_command(operands[0]);
        request->commands[1] = option_command(operands[1]);
    } else if (request->has_plan) {
        die("-n, --seed, --no-relink and noise are for two commands, not for results");
    }
}

static void check_outputs(const struct request *request, const struct command *inputs)
{
    output_check_beside(inputs, request->output);
    output_check_beside(inputs, request->plot);
}

/* A toss decides which goes first in each round, so that neither always warms up the other. */
static void run_both(const struct request *request, struct series pair[2])
{
    struct experiment experiments[2];
    gsl_rng *dice = plan_dice(&request->plan);

    for (int side = 0; side < 2; side++) {
        experiments[side] = experiment_start(&request->plan, &request->commands[side]);
        check_outputs(request, &request->commands[side]);
    }
    for (uint32_t round = 0; round < request->plan.runs; round++) {
        unsigned long first = gsl_rng_uniform_int(dice, 2);
        experiment_run(&experiments[first], dice);
        experiment_run(&experiments[1 - first], dice);
    }
    erase_passing_line();
    pair[0] = experiments[0].series;
    pair[1] = experiments[1].series;
    gsl_rng_free(dice);
}

static char *verdict_of(const struct comparison *comparison)
{
    if (!comparison->is_significant)
        return duplicate_text("No real difference is shown: chance alone could give this one");
    return format_text("The difference is real: B is %s, and takes %.3g%% %s time than A",
                       comparison->ratio > 1 ? "faster" : "slower",
                       100 * fabs(1 / comparison->ratio - 1),
                       comparison->ratio > 1 ? "less" : "more");
}

static void print_comparison(const struct series pair[2], const struct comparison *comparison,
                             const char *verdict)
{
    for (int side = 0; side < 2; side++) {
        char *command = series_command(&pair[side]);
        printf("%c: %s\n   ", 'A' + side, command);
        series_print(&pair[side]);
        free(command);
    }
    printf("Speed-up of B over A: %.4f (95%% confidence interval %.4f to %.4f)\n",
           comparison->ratio, comparison->ratio_low, comparison->ratio_high);
    if (series_estimate(&pair[0]).deviation > 0 || series_estimate(&pair[1]).deviation > 0)
        printf("Welch's t-test: t = %.3f with %.1f degrees of freedom, p = %.3g\n", comparison->t,
               comparison->degrees_of_freedom, comparison->p);
    else
        puts("Welch's t-test is not needed: each side repeats exactly.");
    printf("%s.\n", verdict);
}

static json_t *to_json(const struct series pair[2], const struct comparison *comparison)
{
    json_t *document = document_start("orrery-compare", 1);

    json_object_update_new(
        document,
        json_pack("{so s[oo] so so so sb so so}", "speedup", json_of_number(comparison->ratio),
                  "interval", json_of_number(comparison->ratio_low),
                  json_of_number(comparison->ratio_high), "t", json_of_number(comparison->t),
                  "degrees_of_freedom", json_of_number(comparison->degrees_of_freedom), "p",
                  json_of_number(comparison->p), "significant", comparison->is_significant, "a",
                  series_to_json(&pair[0]), "b", series_to_json(&pair[1])));
    return document;
}

static void report(const struct request *request, const struct series pair[2])
{
    struct estimate a = series_estimate(&pair[0]);
    struct estimate b = series_estimate(&pair[1]);
    struct comparison comparison = estimate_compare(&a, &b);
    char *verdict = verdict_of(&comparison);
    bool prints_a_file = (request->output && strcmp(request->output, "-") == 0) ||
                         (request->plot && strcmp(request->plot, "-") == 0);

    if (!prints_a_file)
        print_comparison(pair, &comparison, verdict);
    if (request->output)
        document_save(to_json(pair, &comparison), request->output);
    if (request->plot)
        violins_save(request->plot, verdict, pair);
    free(verdict);
}

int compare_command(int argc, char **argv)
{
    struct request request = read_options(argc, argv);
    struct series pair[2];

    find_commands(&request, argv + optind);
    output_protect(request.plot, request.output);
    if (request.commands[0].count > 0 || request.commands[1].count > 0) {
        run_both(&request, pair);
    } else {
        check_outputs(&request, &request.operands);
        pair[0] = series_load(request.operands.words[0]);
        pair[1] = series_load(request.operands.words[1]);
    }
    report(&request, pair);
    finish_printing();
}
