#include "commands/smpirun/launch.h"

#include "commands/smpirun/executable.h"
#include "commands/smpirun/start.h"

#include "base/claims.h"
#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/system/search.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* The working directory comes first, or a program called "test" could never be meant. */
static char *find_program(const char *name)
{
    struct stat status;

    if (!strchr(name, '/')) {
        char *path = search_folders(".", name, is_program);
        path = path ? path : search_folders(getenv("PATH"), name, is_program);
        if (!path)
            die("cannot find the program '%s', here or in PATH", name);
        return path;
    }
    if (stat(name, &status) != 0 || access(name, X_OK) != 0)
        die("cannot run %s: %s", name, strerror(errno));
    if (!S_ISREG(status.st_mode))
        die("cannot run %s: it is not a file", name);
    return duplicate_text(name);
}

/* The job guards its own inputs, but cannot know of the script that started it. */
static void protect_script(const char *path)
{
    const char *outputs[] = {settings.tracing ? settings.trace_file : NULL, settings.report_file,
                             settings.result_file};

    claim_input(path, "the program");
    for (size_t i = 0; i < LENGTH_OF(outputs); i++)
        if (outputs[i])
            claim_output(outputs[i], "the output");
}

/*
 * Under a real launcher, a rank's output is never /dev/null itself. Fortran's runtime would refuse
 * to open that anew, as programs do to silence all ranks but one. /dev/zero discards it as well.
 */
static void hide_null_device(int descriptor)
{
    int zero = descriptor_is_null_device(descriptor) ? open("/dev/zero", O_WRONLY) : -1;

    if (zero < 0)
        return;
    dup2(zero, descriptor);
    close(zero);
}

void launch(struct command *wrapper, struct command *program)
{
    char *path = find_program(program->words[0]);
    struct executable executable = executable_read(path);

    if (executable.is_script)
        protect_script(path);
    hide_null_device(STDOUT_FILENO);
    hide_null_device(STDERR_FILENO);
    start_program(wrapper, program, &executable);
}
