#include "commands/orrery/sweep/slurm.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/common/child.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/sweep/outcome.h"
#include "commands/orrery/sweep/queue.h"
#include "commands/orrery/sweep/run.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ARRAY_PLAN "slurm/array.json"

static size_t count_tasks(const struct whereabouts *place, size_t runs, size_t most_tasks)
{
    size_t tasks = queue_limit_tasks(place, most_tasks && most_tasks < runs ? most_tasks : runs);

    if (tasks == 0)
        die("this Slurm allows no job arrays: run the sweep without --slurm, inside one job");
    return tasks;
}

/* The paths come as arguments, so the script holds nobody's text. */
static char *write_script(const struct sweep *sweep)
{
    char *path = folder_file(sweep, "slurm/task.sh");
    struct held_output output;

    fputs("#!/bin/sh\n"
          "export ORRERY_CFG_CONTEXTS_NTHREADS=\"${SLURM_CPUS_PER_TASK:-1}\"\n"
          "exec \"$1/orrery\" sweep --output \"$2\" --task \"$SLURM_ARRAY_TASK_ID\"\n",
          held_output_open(&output, path));
    held_output_close(&output);
    return path;
}

/* Slurm replaces what follows a % in this path, unless the path holds a backslash anywhere. */
static char *log_option(const struct sweep *sweep)
{
    char escape = strchr(sweep->path, '\\') ? '\\' : '%';
    char *escaped = allocate_zeroed(2 * strlen(sweep->path) + 1, 1);
    char *end = escaped;

    for (const char *letter = sweep->path; *letter; letter++) {
        if (*letter == escape)
            *end++ = escape;
        *end++ = *letter;
    }

    char *option =
        format_text("--output=%s/slurm/%s.log", escaped, escape == '%' ? "%A_%a" : "tasks");
    free(escaped);
    return option;
}

static void write_plan(const struct sweep *sweep, json_t *runs, size_t tasks, double timeout)
{
    char *path = folder_file(sweep, ARRAY_PLAN);
    json_t *plan = json_pack("{si sI sf sO}", "version", FORMAT_VERSION, "tasks", (json_int_t)tasks,
                             "timeout", timeout, "runs", runs);

    document_write(path, plan);
    json_decref(plan);
    free(path);
}

static void submit(const struct sweep *sweep, const struct sweep_request *request, json_t *runs)
{
    struct whereabouts place = whereabouts_from_options(&request->sbatch_options);
    size_t tasks = count_tasks(&place, json_array_size(runs), request->most_tasks);
    struct command sbatch = {0};

    folder_add_subfolder(sweep, "slurm");
    write_plan(sweep, runs, tasks, request->timeout);
    whereabouts_write(sweep, &place);
    whereabouts_free(&place);
    command_add(&sbatch, duplicate_text("sbatch"));
    command_add(&sbatch, duplicate_text("--ntasks=1"));
    command_add(&sbatch, duplicate_text("--open-mode=append"));
    command_add(&sbatch, log_option(sweep));
    for (size_t i = 0; i < request->sbatch_options.count; i++)
        command_add(&sbatch, duplicate_text(request->sbatch_options.words[i]));
    /* These come after the user's, and so win. */
    command_add(&sbatch, queue_name_option(sweep, "--job-name"));
    command_add(&sbatch, request->jobs ? format_text("--array=0-%zu%%%zu", tasks - 1, request->jobs)
                                       : format_text("--array=0-%zu", tasks - 1));
    command_add(&sbatch, write_script(sweep));
    command_add(&sbatch, installed_folder("."));
    command_add(&sbatch, duplicate_text(sweep->path));

    /* Never tried again: it may have failed after the job was taken. */
    struct child child = {.command = &sbatch, .keeps_output = true};
    child_start(&child);
    char *answer = child_try_finish(&child);
    if (!answer) {
        /* The clusters may be misspelt, and then squeue could never answer for them. */
        whereabouts_forget(sweep);
        stop(EXIT_FAILURE);
    }
    run_command_free(&sbatch);
    say("orrery: %zu of %zu runs to do, in an array of %zu. %s", json_array_size(runs),
        sweep->campaign.run_count, tasks, text_trim(answer));
    free(answer);
}

/* The latest job is where it was sent, whatever this command says. */
static struct whereabouts latest_whereabouts(const struct sweep *sweep,
                                             const struct sweep_request *request)
{
    struct whereabouts place;

    if (whereabouts_read(sweep, &place))
        return place;
    return whereabouts_from_options(&request->sbatch_options);
}

void slurm_submit(const struct sweep *sweep, const struct sweep_request *request)
{
    struct whereabouts place = latest_whereabouts(sweep, request);
    long job = queue_find_job(sweep, &place, TRIES_TO_SUBMIT);

    whereabouts_free(&place);
    if (job && request->retries)
        die("job %ld of this sweep is still in the queue: retry when it has ended", job);
    if (job) {
        say("orrery: job %ld of this sweep is still in the queue, so nothing is submitted", job);
        return;
    }
    if (request->retries)
        outcomes_forget_failures(sweep);

    json_t *runs = runs_left(sweep);
    if (json_array_size(runs) > 0)
        submit(sweep, request, runs);
    json_decref(runs);
}

/* Asks ever less often, to spare a controller that many people share. */
void slurm_wait(const struct sweep *sweep, const struct sweep_request *request)
{
    enum {
        FIRST_PAUSE_MS = 250,
        LONGEST_PAUSE_MS = 60000
    };
    struct whereabouts place = latest_whereabouts(sweep, request);
    long job = queue_find_job(sweep, &place, TRIES_TO_WAIT);

    if (job) {
        char *cancel = queue_cancel_command(sweep, &place, job);
        say("orrery: waiting. Ctrl-C leaves the job running, and '%s' ends it", cancel);
        free(cancel);
    }
    for (long pause = FIRST_PAUSE_MS; job; job = queue_find_job(sweep, &place, TRIES_TO_WAIT)) {
        nanosleep(&(struct timespec){pause / 1000, pause % 1000 * 1000000}, NULL);
        pause += pause < LONGEST_PAUSE_MS ? pause / 8 : 0;
    }
    whereabouts_free(&place);
}

int slurm_run_task(const struct sweep *sweep, size_t task)
{
    char *path = folder_file(sweep, ARRAY_PLAN);
    json_t *plan = document_read(path);
    json_t *runs = NULL;
    json_int_t tasks = 0;
    double timeout = 0;
    int stop_signal = 0;

    if (json_unpack(plan, "{sI sF so}", "tasks", &tasks, "timeout", &timeout, "runs", &runs) != 0 ||
        tasks <= (json_int_t)task)
        die("%s describes no task %zu", path, task);
    for (size_t i = task; i < json_array_size(runs) && !stop_signal; i += tasks) {
        size_t run = json_integer_value(json_array_get(runs, i));

        if (run >= sweep->campaign.run_count)
            die("%s lists a run that the sweep does not have", path);
        stop_signal = run_one(sweep, run, timeout);
    }
    json_decref(plan);
    free(path);
    return stop_signal;
}
