#include "commands/orrery/calibrate/run.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/common/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};

static char *program;

static void remove_program_and_end(int number)
{
    unlink(program);
    signal(number, SIG_DFL);
    raise(number);
}

/* Other nodes must see the program, and seldom see this one's temporary folder. */
static void create_program(bool is_local)
{
    char *folder = is_local ? duplicate_text(P_tmpdir) : getcwd(NULL, 0);

    if (!folder)
        die("cannot tell the working directory: %s", strerror(errno));
    program = format_text("%s/orrery-benchmark-XXXXXX", folder);

    int descriptor = mkstemp(program);
    if (descriptor < 0)
        die("cannot build the benchmark in %s: %s", folder, strerror(errno));
    drafts_add(program);
    close(descriptor);
    free(folder);
    for (size_t i = 0; i < LENGTH_OF(ending_signals); i++)
        signal(ending_signals[i], remove_program_and_end);
}

static void remove_program(void)
{
    drafts_discard(program);
    for (size_t i = 0; i < LENGTH_OF(ending_signals); i++)
        signal(ending_signals[i], SIG_DFL);
    free(program);
}

/* Frees the command's list. */
static void run_step(struct command *command, int output)
{
    struct child child = {.command = command, .keeps_output = true, .output = output};

    child_start(&child);
    char *messages = child_try_finish(&child);
    if (!messages) {
        remove_program();
        stop(EXIT_FAILURE);
    }
    free(messages);
    free(command->words);
}

char *benchmark_source(void)
{
    return installed_folder(DATADIR_FROM_BINDIR "/" PACKAGE "/benchmark.c");
}

char *run_benchmark(const struct command *compiler, const struct command *launcher,
                    const char *largest, const char *rounds)
{
    char *source = benchmark_source();
    struct command build = {0};
    struct command launch = {0};
    int output = scratch_open();

    create_program(launcher->count == 0);
    command_append(&build, compiler);
    command_add(&build, "-O2");
    command_add(&build, source);
    command_add(&build, "-o");
    command_add(&build, program);
    run_step(&build, 0);

    command_append(&launch, launcher);
    command_add(&launch, program);
    command_add(&launch, largest);
    command_add(&launch, rounds);
    run_step(&launch, output);
    remove_program();
    free(source);
    return scratch_take(output, NULL);
}
