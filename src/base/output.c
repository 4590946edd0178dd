#include "base/output.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/signal_mask.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_is_special(const char *name)
{
    struct stat status;

    return stat(name, &status) == 0 && !S_ISREG(status.st_mode);
}

/* The program may change its folder. */
char *output_absolute_path(const char *name)
{
    if (*name == '/')
        return duplicate_text(name);

    char *folder = getcwd(NULL, 0);
    if (!folder)
        die("cannot write %s: %s", name, strerror(errno));
    char *path = format_text("%s/%s", folder, name);
    free(folder);
    return path;
}

struct output output_create(const char *name)
{
    struct output output = {.name = output_absolute_path(name)};

    output.path = output_is_special(name) ? NULL : realpath(name, NULL);
    if (!output.path)
        output.path = duplicate_text(output.name);
    output.label = output.path;
    return output;
}

void output_destroy(struct output *output)
{
    free(output->name);
    free(output->path);
}

void output_check_existing(const char *name)
{
    struct stat status;
    bool exists = stat(name, &status) == 0;

    if (exists && S_ISDIR(status.st_mode))
        die("cannot write %s: %s", name, strerror(EISDIR));
    if (exists ? access(name, W_OK) != 0 : errno != ENOENT)
        die("cannot write %s: %s", name, strerror(errno));
}

char *output_temporary_pattern(void)
{
    const char *temporary = getenv("TMPDIR");

    return format_text("%s/orrery-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
}

char *output_scratch_pattern(const struct output *output)
{
    if (output_is_special(output->path))
        return output_temporary_pattern();
    return format_text("%.*s/.orrery-XXXXXX", (int)(strrchr(output->path, '/') - output->path),
                       output->path);
}

/* Complains with errno's reason. */
static bool fail(const struct output *output)
{
    complain("cannot write %s: %s", output->label, strerror(errno));
    return false;
}

void output_give_usual_mode(int file)
{
    mode_t mask = umask(0);

    umask(mask);
    fchmod(file, DEFFILEMODE & ~mask);
}

bool output_write_at(int file, const void *bytes, size_t length, off_t position)
{
    for (size_t done = 0; done < length;) {
        ssize_t written =
            pwrite(file, (const char *)bytes + done, length - done, position + (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static void give_mode(const struct output *output, int file)
{
    struct stat older;

    if (stat(output->path, &older) == 0)
        fchmod(file, older.st_mode & ACCESSPERMS);
    else
        output_give_usual_mode(file);
}

static int open_draft(struct output *output)
{
    output->draft = output_scratch_pattern(output);

    sigset_t mask = signal_mask_block_all();
    int file = mkostemp(output->draft, O_CLOEXEC);
    if (file >= 0) {
        drafts_add(output->draft);
        give_mode(output, file);
    }
    signal_mask_restore(&mask);
    return file;
}

bool output_open(struct output *output)
{
    int file = output_is_special(output->path) ? open(output->path, O_WRONLY | O_CLOEXEC)
                                               : open_draft(output);

    output->stream = file < 0 ? NULL : fdopen(file, "w");
    return output->stream || fail(output);
}

bool output_close(struct output *output)
{
    bool is_written = (fflush(output->stream) == 0 && !ferror(output->stream)) || fail(output);
    bool is_closed = fclose(output->stream) == 0;

    output->stream = NULL;
    return is_written && (is_closed || fail(output));
}

bool output_finish(struct output *output, bool is_good)
{
    if (!output->draft)
        return is_good;
    if (is_good && rename(output->draft, output->path) != 0)
        is_good = fail(output);
    drafts_discard(output->draft);
    free(output->draft);
    output->draft = NULL;
    return is_good;
}
