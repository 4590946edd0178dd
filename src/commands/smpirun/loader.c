#include "commands/smpirun/loader.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void list_libraries(const char *loader, const char *program, int listing,
                                     enum loader_voice voice)
{
    /* $ORIGIN is the folder of the file itself, not of a link to it. */
    const char *file = realpath(program, NULL);

    dup2(listing, STDOUT_FILENO);
    if (voice == LOADER_QUIET)
        dup2(listing, STDERR_FILENO);
    setenv("LD_TRACE_LOADED_OBJECTS", "1", true);
    execl(loader, loader, file ? file : program, (char *)NULL);
    die("cannot run %s, the loader of %s: %s", loader, program, strerror(errno));
}

/* A line is "LIBRARY => FILE (ADDRESS)", "LIBRARY => not found", or "FILE (ADDRESS)". */
static char *file_in_line(const char *line, const char *library)
{
    const char *rest = text_after(line, library);

    if (!rest || *rest != ' ')
        return NULL;

    const char *file = text_after(rest, " => ") ? text_after(rest, " => ") : line;
    const char *address = strrchr(file, '(');
    return format_text("%.*s", address ? (int)(address - file) - 1 : 0, file);
}

char *loader_find(const char *loader, const char *program, const char *library,
                  enum loader_voice voice)
{
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

    if (child == 0)
        list_libraries(loader, program, ends[1], voice);
    FILE *listing = child > 0 ? fdopen(ends[0], "r") : NULL;
    if (!listing)
        die("cannot list the libraries of %s: %s", program, strerror(errno));
    close(ends[1]);

    char *found = NULL;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, listing) > 0)
        found = found ? found : file_in_line(text_trim(line), library);
    free(line);
    fclose(listing);
    waitpid(child, NULL, 0);
    return found;
}
