#include "commands/orrery/common/output.h"

#include "base/claims.h"
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/signal_mask.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void refuse(const char *path, int cause)
{
    die("cannot write %s: %s", path, strerror(cause));
}

void output_check(const char *path)
{
    if (strcmp(path, "-") == 0)
        return;
    if (!*path)
        die("the name of an output file is empty");
    output_check_existing(path);
    if (output_is_special(path))
        return;
    if (path[strlen(path) - 1] == '/')
        refuse(path, ENOENT);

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

FILE *held_output_open(struct held_output *output, const char *path)
{
    output_check(path);
    output->path = path;
    output->stream = open_memstream(&output->bytes, &output->length);
    if (!output->stream)
        refuse(path, errno);
    return output->stream;
}

static bool send_bytes(const struct held_output *held, FILE *file)
{
    return fwrite(held->bytes, 1, held->length, file) == held->length && fflush(file) == 0;
}

static void save(const struct held_output *held)
{
    struct output output = output_create(held->path);

    output.label = held->path;
    if (!output_open(&output))
        stop(EXIT_FAILURE);
    if (!send_bytes(held, output.stream))
        refuse(held->path, errno);
    if (!output_finish(&output, output_close(&output)))
        stop(EXIT_FAILURE);
    output_destroy(&output);
}

void held_output_close(struct held_output *output)
{
    if (fclose(output->stream) != 0)
        refuse(output->path, errno);
    if (strcmp(output->path, "-") == 0) {
        if (!send_bytes(output, stdout))
            refuse("to standard output", errno);
    } else if (output_is_special(output->path)) {
        save(output);
    } else {
        /* No signal leaves a draft behind, and SIGXFSZ becomes an error like a full disk. */
        sigset_t mask = signal_mask_block_all();
        save(output);
        signal_mask_restore(&mask);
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
