#include "commands/orrery/common/output.h"

#include "base/claims.h"
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void refuse(const char *path, int cause)
{
    die("cannot write %s: %s", path, strerror(cause));
}

void output_check(const char *path)
{
    struct stat status;

    if (strcmp(path, "-") == 0)
        return;
    if (!*path)
        die("the name of an output file is empty");
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            refuse(path, EISDIR);
        if (access(path, W_OK) != 0)
            refuse(path, errno);
        if (!S_ISREG(status.st_mode))
            return;
    } else if (errno != ENOENT || path[strlen(path) - 1] == '/') {
        refuse(path, errno);
    }
    char *copy = duplicate_text(path);
    if (access(dirname(copy), W_OK | X_OK) != 0)
        refuse(path, errno);
    free(copy);
}

void output_protect(const char *path, const char *input)
{
    if (path && input &&
        (paths_clash(path, input) || (strcmp(path, "-") == 0 && strcmp(input, "-") == 0)))
        die("writing %s would replace %s: choose another name", path, input);
}

FILE *output_open(struct output *output, const char *path)
{
    output_check(path);
    output->path = path;
    output->stream = open_memstream(&output->bytes, &output->length);
    if (!output->stream)
        refuse(path, errno);
    return output->stream;
}

static bool send_bytes(const struct output *output, FILE *file)
{
    return file && fwrite(output->bytes, 1, output->length, file) == output->length &&
           fflush(file) == 0;
}

static mode_t mode_for_new_files(void)
{
    mode_t mask = umask(0);

    umask(mask);
    return DEFFILEMODE & ~mask;
}

static void replace(const struct output *output, mode_t mode)
{
    char *linked = realpath(output->path, NULL);
    const char *target = linked ? linked : output->path;
    char *temporary = format_text("%s.XXXXXX", target);
    /* Held back, SIGXFSZ becomes an error like a full disk. */
    sigset_t mask = drafts_hold_signals();
    int descriptor = mkstemp(temporary);

    if (descriptor < 0)
        refuse(output->path, errno);
    FILE *file = fdopen(descriptor, "w");
    if (!send_bytes(output, file) || fchmod(descriptor, mode) != 0 || fclose(file) != 0 ||
        rename(temporary, target) != 0) {
        int cause = errno;
        unlink(temporary);
        refuse(output->path, cause);
    }
    drafts_release_signals(&mask);
    free(temporary);
    free(linked);
}

void output_close(struct output *output)
{
    struct stat status;

    if (fclose(output->stream) != 0)
        refuse(output->path, errno);
    if (strcmp(output->path, "-") == 0) {
        if (!send_bytes(output, stdout))
            refuse("to standard output", errno);
    } else if (stat(output->path, &status) != 0) {
        replace(output, mode_for_new_files());
    } else if (S_ISREG(status.st_mode)) {
        replace(output, status.st_mode & ACCESSPERMS);
    } else {
        /* A device or a pipe must stay what it is. */
        FILE *file = fopen(output->path, "w");
        if (!send_bytes(output, file) || fclose(file) != 0)
            refuse(output->path, errno);
    }
    free(output->bytes);
}

void output_check_beside(const struct command *command, const char *path)
{
    if (!path)
        return;
    output_check(path);
    if (strcmp(path, "-") != 0)
        claim_output_in_children(path);
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->words[i];
        const char *equals = strchr(word, '=');
        output_protect(path, word[0] == '-' && equals ? equals + 1 : word);
    }
}
