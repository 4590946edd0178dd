/* orrery sensitivity: which change would shorten a run the most. */
#include "base/message.h"
#include "base/units.h"
#include "commands/orrery/common/document.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/common/subcommands.h"
#include "commands/orrery/sensitivity/recording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    MOST_CHANGES = 1000,
    LARGEST_FACTOR = 1000000
};

/* How far the unchanged replay may be from the run without a warning. */
static const double FAITHFUL = 0.01;

/* Percent that round to 0.0. */
static const double NOTHING = 0.05;

struct request {
    struct wishes wishes;
    size_t jobs;
    const char *output;
};

static _Noreturn void print_help(void)
{
    puts("Usage: orrery sensitivity [OPTIONS] -- smpirun ARGUMENTS\n"
         "Records a run once, replays it with each resource and each main compute region made\n"
         "faster, and ranks them by the time that the whole run saves.\n\n"
         "  --factor F             make each F times as fast (default 2)\n"
         "  --regions N            try the N longest compute regions (default 5)\n"
         "  --links N              try the N links that delay the run most (default 3)\n"
         "  -j, --jobs N           replays at one time (default: one for each core)\n"
         "  -o, --output FILE      write the ranking as JSON");
    finish_printing();
}

static double read_factor(const char *text)
{
    double factor;

    if (!units_parse(text, QUANTITY_PLAIN, &factor) || factor <= 1 || factor > LARGEST_FACTOR)
        die("--factor must be above 1 and at most %d, not '%s'", LARGEST_FACTOR, text);
    return factor;
}

static struct request read_options(int argc, char **argv)
{
    static const struct option names[] = {{"factor", required_argument, NULL, 'f'},
                                          {"regions", required_argument, NULL, 'r'},
                                          {"links", required_argument, NULL, 'l'},
                                          {"jobs", required_argument, NULL, 'j'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct request request = {
        {.factor = 2, .most_regions = 5, .most_links = 3}, core_count(), NULL};

    for (int option; (option = option_next(argc, argv, "+:j:o:h", names)) != -1;) {
        if (option == 'f')
            request.wishes.factor = read_factor(optarg);
        else if (option == 'r')
            request.wishes.most_regions = option_count("--regions", optarg, 0, MOST_CHANGES);
        else if (option == 'l')
            request.wishes.most_links = option_count("--links", optarg, 0, MOST_CHANGES);
        else if (option == 'j')
            request.jobs = option_count("--jobs", optarg, 1, MOST_CHANGES);
        else if (option == 'o')
            request.output = optarg;
        else
            print_help();
    }
    if (optind == argc)
        die("give a command to run, such as: -- smpirun -np 4 ./app");
    return request;
}

static double share_saved(const struct change *change, double unchanged)
{
    return unchanged > 0 ? 1 - change->seconds / unchanged : change->seconds;
}

static void print_change(const struct change *change, double unchanged)
{
    double percent = 100 * share_saved(change, unchanged);

    fputs(change->words, stdout);
    if (isnan(change->seconds))
        fputs(" could not be replayed", stdout);
    else if (fabs(percent) < NOTHING)
        fputs(" saves nothing", stdout);
    else
        printf(" %s %.1f%% (%.6g s)", percent > 0 ? "saves" : "costs", fabs(percent),
               change->seconds);
    if (change->remark)
        printf("; %s", change->remark);
    putchar('\n');
}

static void print_ranking(const struct changes *changes)
{
    double unchanged = changes->items[0].seconds;

    printf("The run takes %.6g s. With one change at a time:\n", unchanged);
    for (size_t i = 1; i < changes->count; i++) {
        printf("%3zu. ", i);
        print_change(&changes->items[i], unchanged);
    }
}

static void save_ranking(const struct request *request, const struct recording *recording,
                         const struct changes *changes)
{
    double unchanged = changes->items[0].seconds;
    json_t *document = document_start("orrery-sensitivity", FORMAT_VERSION);
    json_t *list = json_array();

    for (size_t i = 1; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        json_array_append_new(list, json_pack("{ss ss? ss so so}", "kind", change->kind, "subject",
                                              change->subject, "change", change->words, "seconds",
                                              json_of_number(change->seconds), "share_saved",
                                              json_of_number(share_saved(change, unchanged))));
    }
    json_object_update_new(document, json_pack("{so so sI sf sf sf so}", "command",
                                               json_of_command(recording->command), "platform",
                                               json_of_text(recording->prediction.platform),
                                               "ranks", (json_int_t)recording->prediction.ranks,
                                               "factor", request->wishes.factor,
                                               "simulated_seconds", recording->prediction.seconds,
                                               "replayed_seconds", unchanged, "changes", list));
    document_save(document, request->output);
}

static void check_replay(double recorded, double replayed)
{
    if (isnan(replayed))
        die("the run could not be replayed");
    if (fabs(replayed - recorded) > FAITHFUL * recorded)
        warn("the run took %.6g s and its replay %.6g s; savings are of the replay", recorded,
             replayed);
}

int sensitivity_command(int argc, char **argv)
{
    struct request request = read_options(argc, argv);
    struct command command = {argv + optind, argc - optind, 0};

    output_check_beside(&command, request.output);
    struct recording recording = recording_make(&command);
    struct changes changes = changes_choose(recording.report, &request.wishes);
    recording_replay(&recording, &changes, request.jobs);
    check_replay(recording.prediction.seconds, changes.items[0].seconds);

    changes_rank(&changes);
    if (!request.output || strcmp(request.output, "-") != 0)
        print_ranking(&changes);
    if (request.output)
        save_ranking(&request, &recording, &changes);

    bool is_whole = !isnan(changes.items[changes.count - 1].seconds);
    changes_destroy(&changes);
    recording_destroy(&recording);
    if (!is_whole)
        die("the ranking lacks the changes that could not be replayed");
    finish_printing();
}
