#include "observe/files/output.h"

#include "base/claims.h"
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/image/real.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A device or a pipe is written as it is: renaming would replace it. */
static bool is_special(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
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

char *output_temporary_pattern(void)
{
    const char *temporary = getenv("TMPDIR");

    return format_text("%s/orrery-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
}

char *output_scratch_pattern(const struct output *output)
{
    if (is_special(output->path))
        return output_temporary_pattern();
    return format_text("%.*s/.orrery-XXXXXX", (int)(strrchr(output->path, '/') - output->path),
                       output->path);
}

bool output_fail(const struct output *output)
{
    complain("cannot write %s: %s", output->path, strerror(errno));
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

static int open_draft(struct output *output)
{
    output->draft = output_scratch_pattern(output);

    sigset_t mask = drafts_hold_signals();
    int file = mkostemp(output->draft, O_CLOEXEC);
    if (file >= 0) {
        drafts_add(output->draft);
        output_give_usual_mode(file);
    }
    drafts_release_signals(&mask);
    return file;
}

bool output_open(struct output *output)
{
    int file =
        is_special(output->path) ? open(output->path, O_WRONLY | O_CLOEXEC) : open_draft(output);

    output->stream = file < 0 ? NULL : fdopen(file, "w");
    return output->stream || output_fail(output);
}

bool output_close(struct output *output)
{
    bool is_written =
        (fflush(output->stream) == 0 && !ferror(output->stream)) || output_fail(output);
    bool is_closed = fclose(output->stream) == 0;

    output->stream = NULL;
    return is_written && (is_closed || output_fail(output));
}

bool output_finish(struct output *output, bool is_good)
{
    if (!output->draft)
        return is_good;
    if (is_good && rename(output->draft, output->path) != 0)
        is_good = output_fail(output);
    drafts_discard(output->draft);
    free(output->draft);
    output->draft = NULL;
    return is_good;
}

const char *output_trace_name(const char *usual)
{
    const char *name = settings.trace_file ? settings.trace_file : usual;
    const char *suffix = strrchr(name, '.');

    if (settings_origin_of("tracing/filename") == FROM_PLATFORM && access(name, F_OK) == 0 &&
        (!suffix || strcmp(suffix, ".trace") != 0))
        die("the platform asks for a trace in %s, which exists. Remove it, or use -trace-file",
            name);
    return name;
}

void output_prepare(struct output *output, const char *name, const char *role)
{
    struct stat status;

    claim_output(name, role);
    /* A limit on the size of files must be an error like a full disk, and leave no draft. */
    REAL(sigaction)(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    *output = (struct output){.name = output_absolute_path(name)};
    output->path = is_special(name) ? NULL : realpath(name, NULL);
    if (!output->path)
        output->path = output->name;

    bool exists = stat(output->path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        die("cannot write %s: %s", name, strerror(EISDIR));
    if (exists ? access(output->path, W_OK) != 0 : errno != ENOENT)
        die("cannot write %s: %s", name, strerror(errno));
    if (is_special(output->path))
        return;
    if (!output_open(output) || !output_close(output))
        stop(EXIT_FAILURE);
    output_finish(output, false);
}
