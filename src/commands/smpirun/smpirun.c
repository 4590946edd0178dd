/* Checks the options, passes them on in the environment, and becomes the program. */
#include "abi/watch.h"
#include "commands/smpirun/launch.h"
#include "commands/smpirun/start.h"

#include "base/memory.h"
#include "base/message.h"
#include "commands/launcher/batch_job.h"
#include "commands/launcher/flags.h"
#include "commands/launcher/multi_prog.h"
#include "commands/launcher/surroundings.h"
#include "commands/launcher/wrappers.h"
#include "platform/placement/census.h"
#include "platform/placement/placement.h"
#include "settings/launchers.h"
#include "settings/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Noreturn void become_step(char **argv)
{
    struct command step = {0};

    command_add(&step, installed_folder("orrery"));
    command_add(&step, IN_BATCH);
    for (; *argv; argv++)
        command_add(&step, *argv);
    command_become(&step, step.words[0]);
}

/* The outer step's layout, which a job removes when it starts, would outrank this one's. */
static void refuse_inner_step(void)
{
    const char *step = getenv(STEP_VARIABLE);

    if (step && *step && getenv("ORRERY_OVERRIDE_SMPI_NP"))
        die("a step of a job cannot start another: call the launcher from the job's script");
    if (step)
        setenv(STEP_VARIABLE, "started", true);
}

static void replace_by_replayer(struct request *request)
{
    struct command *program = &request->programs->words;

    if (request->program_count > 1)
        die("-replay takes the place of all the programs");
    if (program->count > 0)
        warn("%s is not run: Orrery replays traces by itself", program->words[0]);
    program->count = 0;
    command_add(program,
                format_text("%s/replayer", installed_folder(LIBEXECDIR_FROM_BINDIR "/orrery")));
}

/* In a step whose tasks are no MPI programs, each has an smpirun of its own. */
static void expand_multi_prog(struct request *request)
{
    const char *task = getenv(STEP_VARIABLE) ? getenv(OUR_RANK_VARIABLE) : NULL;

    settings_adopt("smpi/np");
    multi_prog_expand(request, task ? strtoul(task, NULL, 10) : 0);
}

/* As the job will find it. Only a script that asks is worth loading the platform for. */
static void place_first_rank(void)
{
    struct command entries = {0};
    char *folder = installed_folder(DATADIR_FROM_BINDIR "/" PACKAGE "/platforms");
    char host[LONGEST_HOST_NAME + 1];

    for (char **entry = environ; *entry; entry++)
        command_add(&entries, *entry);
    command_add(&entries, NULL);
    settings_import(entries.words);

    struct placement placement = placement_deal(placement_load_platform(folder));
    struct census census = census_take(placement.platform, placement.hosts, placement.rank_count);
    struct rank_place place = census_place(&census, 0, host);
    surroundings_set_place(&place);
    census_free(&census);
    placement_destroy(&placement);
    free(entries.words);
    free(folder);
}

/* For a script, and for the libraries that start before the ranks do. */
static void stand_for_first_rank(const struct request *request, struct wrapper wrapper)
{
    for (size_t i = 0; i < request->program_count && settings.rank_count != 1; i++)
        if (i > 0 || wrapper.rank_variable)
            wrapper_warn_of_ranks(&request->programs[i]);
    if (wrapper.asks_for_place)
        place_first_rank();
    else
        surroundings_set_place(&(struct rank_place){.size = settings.rank_count});
}

static void prepare_job(struct request *request)
{
    static struct later_programs later;
    char size[32];

    refuse_inner_step();
    if (request->notes[NOTE_MULTI_PROG])
        expand_multi_prog(request);
    snprintf(size, sizeof size, "%zu", settings.rank_count);
    setenv("SMPI_GLOBAL_SIZE", size, true);
    settings_adopt("orrery/wrapper-runs");
    settings_adopt("orrery/thread-local-room");

    struct wrapper wrapper = wrapper_examine(request->programs);
    later = surroundings_list_later(request, wrapper.starts_each_rank && !settings.replay_file);
    surroundings_enter(request, request->programs);
    programs_export(&later);
    settings_export();
    if (!getenv(STEP_VARIABLE))
        stand_for_first_rank(request, wrapper);
}

/* The job has given it a rank's variables. A step counts only the sleeps of its first script. */
static void prepare_probe(void)
{
    if (getenv(SLEEPS_VARIABLE))
        setenv(SLEEPS_VARIABLE, "/dev/null", true);
}

/* A thread that spins would be measured as work. BLAS would size its team by the real machine. */
static void tame_threads(void)
{
    const char *team_size = getenv("OMP_NUM_THREADS");

    setenv("GOMP_SPINCOUNT", "0", true);
    setenv("KMP_BLOCKTIME", "0", true);
    setenv("OPENBLAS_THREAD_TIMEOUT", "4", true);
    if (team_size && *team_size)
        return;
    setenv("OPENBLAS_NUM_THREADS", "1", false);
    setenv("BLIS_NUM_THREADS", "1", false);
    setenv("MKL_NUM_THREADS", "1", false);
}

/* OpenMP would look such places up in the real machine's /sys. Binding changes no prediction. */
static void drop_named_places(void)
{
    const char *places = getenv("OMP_PLACES");

    if (places && isalpha((unsigned char)*places))
        unsetenv("OMP_PLACES");
}

int main(int argc, char **argv)
{
    static struct request request;
    const char *privatization = getenv("SMPI_PRIVATIZATION");

    (void)argc;
    if (getenv(BATCH_VARIABLE))
        become_step(argv);
    /* A script may have cleared the environment since. */
    if (getenv(WATCH_RESUME))
        tame_threads();
    start_resume(argv);
    settings_reset();
    if (privatization && *privatization)
        flag_set(&request, "SMPI_PRIVATIZATION", "smpi/privatization", privatization);
    request.dialect = dialect_of(argv[0]);
    request_read(&request, argv + 1);
    launchers_refuse_real();
    if (settings.replay_file)
        replace_by_replayer(&request);
    if (request.programs->words.count == 0)
        die("no program to run. Usage: smpirun [-np N] [-platform FILE] PROGRAM [ARGUMENTS]");
    if (request.notes[NOTE_ARRAY])
        die("--array is for 'orrery batch'");

    if (programs_is_probe())
        prepare_probe();
    else
        prepare_job(&request);
    tame_threads();
    drop_named_places();
    launch(&request.wrapper, &request.programs->words);
}
