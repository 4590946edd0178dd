#include "replay/record/files.h"

#include "base/claims.h"
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "observe/files/job_output.h"
#include "replay/format.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

struct rank_file {
    off_t written;
    size_t held;
    char *buffer;
};

static struct output index_file;
static struct rank_file *files;
static int file_count;
static size_t buffer_size;
static char *folder, *folder_as_named;
static char *prefix; /* of the paths of this trace's files */
static char stamp[sizeof "XXXXXX"];

static char *path_in(const char *place, int rank)
{
    return format_text("%s/%s_rank-%d.txt", place, stamp, rank + 1);
}

static _Noreturn void fail(const char *path)
{
    die("cannot write %s: %s", path, strerror(errno));
}

/* NULL unless a file is there that could be an older trace's index. */
static FILE *open_older_index(void)
{
    struct stat status;

    return stat(index_file.path, &status) == 0 && S_ISREG(status.st_mode)
               ? fopen(index_file.path, "re")
               : NULL;
}

/* The name of the file, if the line of an index names a rank's file in our folder. */
static const char *name_in_folder(char *line)
{
    char *slash = strrchr(line, '/');

    if (!slash || fnmatch("*_rank-+([0-9]).txt", slash + 1, FNM_EXTMATCH) != 0)
        return NULL;
    *slash = '\0';

    const char *before = strrchr(line, '/');
    return strcmp(before ? before + 1 : line, strrchr(folder, '/') + 1) == 0 ? slash + 1 : NULL;
}

/* Only those that the index lists: the folder's others may be of a trace that was renamed. */
static void visit_older_files(FILE *index, void (*visit)(const char *path))
{
    char line[PATH_MAX];

    if (!index)
        return;
    while (fgets(line, sizeof line, index)) {
        const char *name = name_in_folder(text_trim(line));
        if (!name)
            break;
        char *path = format_text("%s/%s", folder, name);
        visit(path);
        free(path);
    }
    fclose(index);
}

static void claim(const char *path)
{
    claim_output(path, "the trace");
}

static void remove_unless_ours(const char *path)
{
    if (!text_after(path, prefix))
        unlink(path);
}

/* The first file gets a name of its own, so the files of an older trace stay as they are. */
static void choose_stamp(void)
{
    const char *suffix = "_rank-1.txt";
    char *path = format_text("%s/XXXXXX%s", folder, suffix);
    int file = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);

    if (file < 0) {
        complain("cannot write %s: %s", folder, strerror(errno));
        rmdir(folder);
        stop(EXIT_FAILURE);
    }
    memcpy(stamp, path + strlen(folder) + 1, sizeof stamp - 1);
    prefix = format_text("%s/%s_rank-", folder, stamp);
    drafts_add_all(prefix);
    output_give_usual_mode(file);
    close(file);
    free(path);
}

void trace_files_open(const char *index, int rank_count)
{
    if (strpbrk(index, "\r\n"))
        die("the name of a time-independent trace cannot hold a line break");
    output_prepare(&index_file, index, "the trace");
    folder_as_named = format_text("%s_files", index);
    folder = output_absolute_path(folder_as_named);
    claim(folder);
    visit_older_files(open_older_index(), claim);

    sigset_t mask = signal_mask_block_all();
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        fail(folder);
    choose_stamp();
    signal_mask_restore(&mask);
    files = allocate_zeroed((size_t)rank_count, sizeof *files);
    file_count = rank_count;
    buffer_size = trace_buffer_size((size_t)rank_count);
}

static void write_at(int rank, off_t position, const char *bytes, size_t length)
{
    char *path = path_in(folder, rank);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);

    if (file < 0 || !output_write_at(file, bytes, length, position) || close(file) != 0)
        fail(path);
    free(path);
}

static void flush(int rank)
{
    struct rank_file *file = &files[rank];

    write_at(rank, file->written, file->buffer, file->held);
    file->written += (off_t)file->held;
    file->held = 0;
}

off_t trace_files_position(int rank)
{
    return files[rank].written + (off_t)files[rank].held;
}

void trace_files_append(int rank, const char *bytes, size_t length)
{
    struct rank_file *file = &files[rank];

    if (!file->buffer)
        file->buffer = allocate(buffer_size, 1);
    while (length > 0) {
        if (file->held == buffer_size)
            flush(rank);
        size_t part = MIN(length, buffer_size - file->held);
        memcpy(file->buffer + file->held, bytes, part);
        file->held += part;
        bytes += part;
        length -= part;
    }
}

void trace_files_amend(int rank, off_t position, const char *bytes, size_t length)
{
    struct rank_file *file = &files[rank];

    if (position >= file->written) {
        memcpy(file->buffer + (position - file->written), bytes, length);
        return;
    }
    flush(rank);
    write_at(rank, position, bytes, length);
}

static void move_to_first_file(int rank)
{
    char *path = path_in(folder, rank);
    FILE *file = fopen(path, "re");

    if (!file)
        fail(path);
    for (size_t got; (got = fread(files[rank].buffer, 1, buffer_size, file)) > 0;)
        trace_files_append(0, files[rank].buffer, got);
    if (ferror(file))
        fail(path);
    fclose(file);
    unlink(path);
    free(path);
}

static bool write_index(int count)
{
    if (!output_open(&index_file))
        return false;
    for (int rank = 0; rank < count; rank++) {
        char *path = path_in(folder_as_named, rank);
        fprintf(index_file.stream, "%s\n", path);
        free(path);
    }
    return output_close(&index_file);
}

void trace_files_close(bool as_one_file)
{
    for (int rank = 1; rank < file_count; rank++) {
        flush(rank);
        if (as_one_file)
            move_to_first_file(rank);
    }
    flush(0);
    if (!write_index(as_one_file ? 1 : file_count))
        stop(EXIT_FAILURE);

    sigset_t mask = signal_mask_block_all();
    FILE *older = open_older_index();
    if (!output_finish(&index_file, true))
        stop(EXIT_FAILURE);
    drafts_keep(prefix);
    visit_older_files(older, remove_unless_ours);
    signal_mask_restore(&mask);
}
