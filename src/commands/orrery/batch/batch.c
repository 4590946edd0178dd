/* orrery batch: runs a Slurm script, whose steps are simulated. */
#include "commands/orrery/common/subcommands.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "commands/launcher/batch_job.h"
#include "commands/launcher/flags.h"
#include "commands/launcher/surroundings.h"
#include "commands/orrery/batch/channel.h"
#include "commands/orrery/batch/script.h"
#include "commands/orrery/batch/streams.h"
#include "commands/orrery/batch/timeline.h"
#include "commands/orrery/batch/variables.h"
#include "settings/launchers.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct batch {
    struct request request;
    struct script script;
    char **arguments;
    struct allocation allocation;
    double time_limit;
    char *result_file; /* of a tool that has started us; or NULL */

    double longest, node_hours;
    bool is_complete, is_extrapolated;
    int status;
};

static _Noreturn void print_help(void)
{
    puts("Usage: orrery batch [OPTIONS] SCRIPT [ARGUMENTS]\n"
         "Runs a Slurm job script here. It reads the #SBATCH lines, and srun, mpiexec and mpirun\n"
         "in the script simulate. It ends with each step's predicted time, and the node-hours.\n"
         "\n"
         "The options are smpirun's, such as -platform FILE, and hold for every step. Those of\n"
         "Slurm, such as --nodes N or --time T, outrank the script's. See orrery-batch(1).");
    finish_printing();
}

/* The options are read to find the script, and then again so that they outrank its own. */
static void read_request(struct batch *batch, char **words)
{
    struct request *request = &batch->request;
    char **operands = request_read_options(&(struct request){.dialect = AS_SMPIRUN}, words);

    if (!*operands)
        die("name a job script: orrery batch [OPTIONS] SCRIPT [ARGUMENTS]");
    request->dialect = AS_SBATCH;
    batch->script = script_read(*operands, request);
    request->dialect = AS_SMPIRUN;
    request->has_ended_options = false;
    request_read_options(request, words);
    if (request->wrapper.count > 0 && !request->wrapper_text)
        die("a job script has no terminal for gdb: run the step with smpirun -gdb");
    if (settings.replay_file)
        die("-replay takes the place of a program, not of a job script");

    /* As for smpirun, settings may come last. */
    struct command arguments = {0};
    for (char **word = operands + 1; *word; word++) {
        if (text_after(*word, "--cfg="))
            settings_parse(text_after(*word, "--cfg="));
        else
            command_add(&arguments, *word);
    }
    command_add(&arguments, NULL);
    batch->arguments = arguments.words;
}

static void set_key(const char *key, char *value)
{
    flag_set(&(struct request){0}, key, key, value);
    free(value);
}

/* The steps take these from the SLURM_ variables, or from the nodes that they are given. */
static void keep_settings_for_steps(const struct allocation *allocation)
{
    static const char *const of_job[] = {"orrery/nodes",          "orrery/ppn",
                                         "orrery/cores-per-rank", "orrery/hosts",
                                         "orrery/excluded-hosts", "orrery/ranks-per-part"};

    for (size_t i = 0; i < LENGTH_OF(of_job); i++)
        settings_forget(of_job[i]);
    settings_forget("orrery/result-file");
    set_key("smpi/np", duplicate_text("1"));
    set_key("orrery/cores", format_text("%d", platform_host(allocation->platform, 0)->cores));
}

static char *make_folder(void)
{
    char *pattern = output_temporary_pattern();
    char *folder = output_absolute_path(pattern);
    sigset_t mask = signal_mask_block_all();

    if (!mkdtemp(folder))
        die("cannot make the folder %s: %s", folder, strerror(errno));
    drafts_add(folder);
    signal_mask_restore(&mask);
    free(pattern);
    return folder;
}

static void run_job(struct batch *batch, long number, const char *title)
{
    char *folder = make_folder();
    struct command command = script_command(&batch->script, folder, batch->arguments);

    variable_set("SLURM_JOB_ID", "%ld", number);
    variable_set("SLURM_JOBID", "%ld", number);
    variable_set(BATCH_VARIABLE, "%s", folder);
    set_key("smpi/hostfile", format_text("%s/" JOB_HOSTS, folder));
    settings_export();
    allocation_write_hostfile(&batch->allocation, NULL, settings.hostfile);

    struct streams streams = streams_open_job(&batch->request);
    struct ledger ledger =
        timeline_run(&command, streams.descriptors, &batch->allocation, folder, batch->time_limit);
    streams_close_job(&streams);
    drafts_discard(folder);

    ledger_print(&ledger, title, batch->allocation.count);
    batch->longest = fmax(batch->longest, ledger.end);
    batch->node_hours += ledger_node_hours(&ledger, batch->allocation.count);
    batch->is_complete &= ledger_is_complete(&ledger);
    for (size_t i = 0; i < ledger.count; i++)
        batch->is_extrapolated |= ledger.steps[i].is_extrapolated;
    batch->status = MAX(batch->status, ledger.is_out_of_time ? EXIT_FAILURE : ledger.status);
    free(command.words);
    free(folder);
}

static void run_array(struct batch *batch, const char *text)
{
    struct indexes indexes = notation_array(text);

    for (size_t i = 0; i < indexes.count; i++) {
        char *title = format_text("task %u of the array", indexes.items[i]);

        variables_set_array_task(&indexes, i, getpid());
        run_job(batch, getpid() + (long)i, title);
        free(title);
    }
    say("orrery: the array: %zu task%s, %s%.6g node-hours", indexes.count,
        indexes.count == 1 ? "" : "s", batch->is_complete ? "" : "at least ", batch->node_hours);
    free(indexes.items);
}

/* As runtime/result.c does for one program. */
static void deliver_result(const struct batch *batch)
{
    FILE *file = fopen(batch->result_file, "ae");

    if (!file ||
        fprintf(file, "%.17g %zu%s %s%c", batch->longest, batch->allocation.tasks,
                batch->is_extrapolated ? "*" : "",
                settings.platform ? settings.platform : "default", '\0') < 0 ||
        fclose(file) != 0)
        die("cannot write the prediction to %s: %s", batch->result_file, strerror(errno));
}

int batch_command(int argc, char **argv)
{
    static struct batch batch = {.is_complete = true};

    if (argc > 1 && text_position("-h -help --help", argv[1]) >= 0)
        print_help();
    if (getenv(BATCH_VARIABLE) || getenv(STEP_VARIABLE))
        die("a job script cannot start another job");
    launchers_refuse_real();
    settings_import(environ);
    variables_start();
    read_request(&batch, argv + 1);
    batch.time_limit = notation_time_limit(batch.request.notes[NOTE_TIME]);
    surroundings_anchor_files();
    surroundings_enter(&batch.request, &batch.request.next);
    batch.result_file = settings.result_file ? duplicate_text(settings.result_file) : NULL;
    batch.allocation = allocation_create(&batch.request);
    variables_set_job(&batch.allocation, &batch.request, basename(batch.script.path));
    keep_settings_for_steps(&batch.allocation);

    if (batch.request.notes[NOTE_ARRAY])
        run_array(&batch, batch.request.notes[NOTE_ARRAY]);
    else
        run_job(&batch, getpid(), "the job");
    if (batch.result_file && batch.is_complete)
        deliver_result(&batch);
    stop(batch.status == 0 && !batch.is_complete ? EXIT_FAILURE : batch.status);
}
