#include "commands/smpirun/launch.h"

#include "commands/smpirun/executable.h"

#include "base/claims.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY "libmpi_abi.so.1"
#define LIBC "libc.so.6"

/* The first regular file called `name` in the colon-separated `folders`, to free, or NULL. */
static char *search(const char *folders, const char *name, int permission)
{
    while (folders) {
        int length = (int)strcspn(folders, ":");
        char *path = length ? format_text("%.*s/%s", length, folders, name) : NULL;
        struct stat status;
        if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            access(path, permission) == 0)
            return path;
        free(path);
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    return NULL;
}

/* The working directory comes first, or a program called "test" could never be meant. */
static char *find_program(const char *name)
{
    struct stat status;

    if (!strchr(name, '/')) {
        char *path = search(".", name, X_OK);
        path = path ? path : search(getenv("PATH"), name, X_OK);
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

/* Whether the loader, left alone, is sure to put our library ahead of libc. */
static bool loads_ours_first(const struct executable *executable, const char *ours)
{
    const char *places[] = {executable->runpath ? NULL : executable->rpath,
                            getenv("LD_LIBRARY_PATH"), executable->runpath};
    char *found = NULL;
    struct stat theirs;
    struct stat own;

    if (position_of(executable, LIBRARY) >= position_of(executable, LIBC))
        return false;
    for (size_t i = 0; i < LENGTH_OF(places) && !found; i++) {
        /* $ORIGIN and its like are the loader's to expand. */
        if (places[i] && strchr(places[i], '$'))
            return false;
        found = search(places[i], LIBRARY, R_OK);
    }
    bool is_ours = found && stat(found, &theirs) == 0 && stat(ours, &own) == 0 &&
                   theirs.st_dev == own.st_dev && theirs.st_ino == own.st_ino;
    free(found);
    return is_ours;
}

/* Asks the loader for all of the program's libraries, as ldd does. */
static bool needs_library_indirectly(const struct executable *executable, const char *path)
{
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        setenv("LD_TRACE_LOADED_OBJECTS", "1", true);
        execl(executable->loader, executable->loader, path, (char *)NULL);
        die("cannot run %s, the loader of %s: %s", executable->loader, path, strerror(errno));
    }
    FILE *listing = child > 0 ? fdopen(ends[0], "r") : NULL;
    if (!listing)
        die("cannot list the libraries of %s: %s", path, strerror(errno));
    close(ends[1]);

    bool is_needed = false;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, listing) > 0)
        is_needed |= text_after(text_trim(line), LIBRARY " ") != NULL;
    free(line);
    fclose(listing);
    waitpid(child, NULL, 0);
    return is_needed;
}

static void refuse_stranger(const struct executable *executable, const char *path)
{
    if (executable->loader && (position_of(executable, LIBRARY) < executable->needed.count ||
                               needs_library_indirectly(executable, path)))
        return;
    die("%s is not linked with " PACKAGE_NAME "'s MPI library (" LIBRARY "): build it with "
        "%s/smpicc. To run a program under a tool, give the tool with -wrapper",
        path, installed_folder("."));
}

/* The libraries that came before MPI stay before it: sanitizers and PMPI profilers need that. */
static char *list_preloads(const struct executable *executable, const char *ours)
{
    size_t mpi = position_of(executable, LIBRARY);
    size_t libc = position_of(executable, LIBC);
    char *list = duplicate_text(ours);

    if (strpbrk(ours, " :"))
        die("cannot preload %s, as its path has a space or a colon: relink with smpicc", ours);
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
    char *ours = format_text("%s/" LIBRARY, installed_folder(LIBDIR_FROM_BINDIR));

    if (executable.is_script)
        protect_script(path);
    if (!executable.is_script && !(executable.loader && loads_ours_first(&executable, ours))) {
        refuse_stranger(&executable, path);
        char *preloads = list_preloads(&executable, ours);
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
