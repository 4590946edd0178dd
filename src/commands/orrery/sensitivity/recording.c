#include "commands/orrery/sensitivity/recording.h"

#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/common/input.h"

#include <stdlib.h>
#include <unistd.h>

#define TRACE_NAME "run.txt"
#define REPORT_NAME "run.json"

enum {
    REPORT_VERSION = 1
};

/* The command's own options outrank these variables, so it may have kept a file from us. */
static void require_file(const struct recording *recording, const char *name, const char *flags)
{
    char *path = format_text("%s/%s", recording->workspace.path, name);

    if (access(path, R_OK) != 0)
        die("orrery sensitivity records the run by itself: leave out %s", flags);
    free(path);
}

static json_t *read_report(const char *folder)
{
    char *path = format_text("%s/" REPORT_NAME, folder);
    char *text = input_read(path);
    json_t *report = input_parse_json(text, path, "orrery-report", REPORT_VERSION);

    free(text);
    free(path);
    return report;
}

struct recording recording_make(const struct command *command)
{
    struct recording recording = {.command = command, .workspace = workspace_open()};
    const char *folder = recording.workspace.path;
    struct command variables = {0};

    command_add(&variables, format_text("ORRERY_CFG_ORRERY_REPORT=%s/" REPORT_NAME, folder));
    command_add(&variables, format_text("ORRERY_CFG_TRACING_FILENAME=%s/" TRACE_NAME, folder));
    command_add(&variables, duplicate_text("ORRERY_OVERRIDE_TRACING=yes"));
    command_add(&variables, duplicate_text("ORRERY_OVERRIDE_TRACING_SMPI_FORMAT=TI"));
    recording.prediction = simulation_run(command, &variables);
    command_free_words(&variables);

    require_file(&recording, REPORT_NAME, "-report");
    require_file(&recording, TRACE_NAME, "-trace-file");
    recording.report = read_report(folder);
    return recording;
}

/* The library runs the trace in place of the program's main(), so the command stays as it is. */
static void start_replay(struct simulation *simulation, const struct recording *recording,
                         const struct change *change)
{
    struct command variables = {0};

    command_add(&variables, format_text("ORRERY_OVERRIDE_SMPI_REPLAY=%s/" TRACE_NAME,
                                        recording->workspace.path));
    command_add(&variables, duplicate_text("ORRERY_OVERRIDE_TRACING=no"));
    command_add(&variables, duplicate_text("ORRERY_OVERRIDE_ORRERY_ANALYZE=no"));
    command_add(&variables, duplicate_text("ORRERY_OVERRIDE_ORRERY_REGION_SCALE=1"));
    for (size_t i = 0; i < change->settings.count; i++)
        command_add(&variables, format_text("ORRERY_OVERRIDE_%s", change->settings.words[i]));
    simulation_start(simulation, recording->command, &variables);
    command_free_words(&variables);
}

static void finish_replay(struct simulation *simulation, struct change *change)
{
    struct prediction prediction;

    if (!simulation_try_finish(simulation, &prediction))
        return;
    change->seconds = prediction.seconds;
    free(prediction.platform);
}

void recording_replay(const struct recording *recording, struct changes *changes, size_t jobs)
{
    struct simulation *simulations = allocate(changes->count, sizeof *simulations);
    size_t started = 0;

    for (size_t finished = 0; finished < changes->count; finished++) {
        for (; started < changes->count && started < finished + jobs; started++)
            start_replay(&simulations[started], recording, &changes->items[started]);
        if (isatty(STDERR_FILENO))
            say_in_passing("orrery: replay %zu of %zu", finished + 1, changes->count);
        finish_replay(&simulations[finished], &changes->items[finished]);
    }
    erase_passing_line();
    free(simulations);
}

void recording_destroy(struct recording *recording)
{
    workspace_close(&recording->workspace);
    json_decref(recording->report);
    free(recording->prediction.platform);
}
