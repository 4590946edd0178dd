#include "commands/smpirun/launch.h"

#include "commands/smpirun/executable.h"
#include "commands/smpirun/loader.h"

#include "base/claims.h"
#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/search.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY "libmpi_abi.so.1"
#define LIBC "libc.so.6"

static char *our_library;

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

/* The count of needed libraries when it is not one of them. */
static size_t position_of(const struct executable *executable, const char *library)
{
    size_t position = 0;

    while (position < executable->needed.count &&
           strcmp(executable->needed.words[position], library) != 0)
        position++;
    return position;
}

static bool names_library(const struct executable *executable)
{
    return position_of(executable, LIBRARY) < executable->needed.count;
}

static bool is_ours(const char *path)
{
    return paths_are_one_file(path, our_library);
}

/* $ORIGIN and its like could stand for any folder. */
static bool may_be_rival(const char *path)
{
    return strchr(path, '$') || (access(path, F_OK) == 0 && !is_ours(path));
}

static bool offers(const char *folders, bool (*is_wanted)(const char *path))
{
    char *path = search_folders(folders, LIBRARY, is_wanted);
    bool is_found = path != NULL;

    free(path);
    return is_found;
}

/* As is usual after smpicc. Asking the loader would add half to the time of a short job. */
static bool leaves_no_choice(const struct executable *executable)
{
    return offers(executable->run_path, is_ours) && !offers(executable->run_path, may_be_rival) &&
           !offers(getenv("LD_LIBRARY_PATH"), may_be_rival);
}

/* Whether the loader, left alone, puts our library ahead of libc. */
static bool loads_ours_first(const struct executable *executable, const char *path)
{
    if (!executable->loader || position_of(executable, LIBRARY) >= position_of(executable, LIBC))
        return false;
    if (leaves_no_choice(executable))
        return true;

    /* Whatever the loader has to complain of, it will when the program starts. */
    char *found = loader_find(executable->loader, path, LIBRARY, LOADER_QUIET);
    bool finds_ours = found && is_ours(found);
    free(found);
    return finds_ours;
}

static void refuse_stranger(const struct executable *executable, const char *path)
{
    if (executable->loader && names_library(executable))
        return;

    char *found =
        executable->loader ? loader_find(executable->loader, path, LIBRARY, LOADER_HEARD) : NULL;
    if (!found)
        die("%s is not linked with " PACKAGE_NAME "'s MPI library (" LIBRARY "): build it with "
            "%s/smpicc. To run a program under a tool, give the tool with -wrapper",
            path, installed_folder("."));
    free(found);
}

/* The libraries that came before MPI stay before it: sanitizers and PMPI profilers need that. */
static char *list_preloads(const struct executable *executable)
{
    size_t mpi = position_of(executable, LIBRARY);
    size_t libc = position_of(executable, LIBC);
    char *list = duplicate_text(our_library);

    if (strpbrk(our_library, " :"))
        die("cannot preload %s, as its path has a space or a colon: relink with smpicc",
            our_library);
    for (size_t i = mpi < libc ? mpi : libc; i-- > 0;) {
        char *longer = format_text("%s:%s", executable->needed.words[i], list);
        free(list);
        list = longer;
    }
    return list;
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

void launch(struct command *wrapper, struct command *program)
{
    char *path = find_program(program->words[0]);
    struct executable executable = executable_read(path);

    our_library = format_text("%s/" LIBRARY, installed_folder(LIBDIR_FROM_BINDIR));
    if (executable.is_script)
        protect_script(path);
    if (!executable.is_script && !loads_ours_first(&executable, path)) {
        refuse_stranger(&executable, path);
        char *preloads = list_preloads(&executable);
        if (wrapper->count == 0) {
            settings_export_preload(preloads);
        } else {
            /* LD_PRELOAD would reach the wrapper too. */
            command_add(wrapper, executable.loader);
            command_add(wrapper, "--preload");
            command_add(wrapper, preloads);
        }
    }
    if (wrapper->count == 0)
        command_become(program, path);
    program->words[0] = path;
    command_append(wrapper, program);
    command_become(wrapper, wrapper->words[0]);
}
