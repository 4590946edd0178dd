#include "replay/play/source.h"

#include "base/claims.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "observe/files/output.h"
#include "observe/files/spool.h"
#include "replay/format.h"
#include "settings/settings.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 64 << 20,
    LONGEST_COMPLAINT = 400,
    USUAL_RANKS = 4096
};

/* No file stays open, so there may be more of them than descriptors. */
struct reader {
    char *path;
    off_t offset;
    long line;
    char *buffer;
    size_t size, start, end;
    bool has_own_lines;
};

static struct reader *readers;
static size_t reader_count, reader_capacity;

/* A file of all ranks' lines is dealt into this, each line after its number. */
static struct spool *dealt;

static struct {
    char *text;
    size_t capacity;
} current;

void source_refuse(int rank, const char *format, ...)
{
    char complaint[LONGEST_COMPLAINT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    die_at(readers[rank].path, readers[rank].line, "%s", complaint);
}

static size_t read_file(struct reader *reader)
{
    int file = open(reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? -1 : pread(file, reader->buffer, reader->size, reader->offset);

    if (got < 0)
        die("cannot read %s: %s", reader->path, strerror(errno));
    close(file);
    reader->offset += got;
    return (size_t)got;
}

static bool refill(struct reader *reader)
{
    if (!reader->buffer) {
        reader->size = trace_buffer_size(MAX(reader_count, 1));
        reader->buffer = allocate(reader->size, 1);
    }
    reader->start = 0;
    reader->end = dealt
                      ? spool_read(dealt, (size_t)(reader - readers), reader->buffer, reader->size)
                      : read_file(reader);
    return reader->end > 0;
}

/* NULL at the end of the file. */
static char *read_line(struct reader *reader)
{
    size_t length = 0;
    const char *stop = NULL;

    if (reader->start == reader->end && !refill(reader))
        return NULL;
    reader->line++;
    do {
        const char *start = reader->buffer + reader->start;
        stop = memchr(start, '\n', reader->end - reader->start);
        size_t part = stop ? (size_t)(stop - start) : reader->end - reader->start;
        if (memchr(start, 0, part))
            die_at(reader->path, reader->line, "this is not UTF-8 or ASCII text");
        if (length + part >= LONGEST_LINE)
            die_at(reader->path, reader->line, "the line has over %d bytes", LONGEST_LINE);
        if (length + part >= current.capacity) {
            current.capacity = 2 * (length + part + 1);
            current.text = reallocate(current.text, current.capacity, 1);
        }
        memcpy(current.text + length, start, part);
        length += part;
        reader->start += part + (stop != NULL);
    } while (!stop && refill(reader));
    current.text[length] = 0;

    char *line = text_trim(text_without_mark(current.text));
    if (strchr(line, '\r'))
        die_at(reader->path, reader->line, "lines must end in LF or CRLF, not in CR alone");
    return line;
}

/* Skips blank lines and comments. */
static char *read_content(struct reader *reader)
{
    for (char *line; (line = read_line(reader));) {
        if (text_after(line, TRACE_HIDDEN " "))
            return text_trim(line + strlen(TRACE_HIDDEN));
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

/* The rank that the line starts with, or -1. */
static long rank_of_line(char *line, char **rest)
{
    long rank = strtol(line, rest, 10);

    return isdigit((unsigned char)*line) && isblank((unsigned char)**rest) && rank < MOST_RANKS
               ? rank
               : -1;
}

static long require_rank(const struct reader *reader, char *line, char **rest)
{
    long rank = rank_of_line(line, rest);

    if (rank < 0)
        die_at(reader->path, reader->line, "expected a rank and an action, not '%.60s'", line);
    return rank;
}

static void add_reader(char *path)
{
    readers = make_room(readers, reader_count, &reader_capacity, sizeof *readers);
    readers[reader_count++] = (struct reader){.path = path};
}

static void deal_lines(char *path)
{
    struct reader all = {.path = path};
    struct spool *spool = spool_create(output_temporary_pattern(), "a temporary file", USUAL_RANKS);
    char number[sizeof "-9223372036854775808"];
    char *rest = NULL;

    for (char *line; (line = read_content(&all));) {
        size_t rank = (size_t)require_rank(&all, line, &rest);
        spool_append(spool, rank, number, (size_t)snprintf(number, sizeof number, "%ld", all.line));
        spool_append(spool, rank, rest, strlen(rest));
        spool_append(spool, rank, "\n", 1);
    }
    free(all.buffer);
    spool_rewind(spool);
    dealt = spool;
    reader_count = 0;
    while (reader_count < spool_stream_count(spool))
        add_reader(path);
}

/* The folder beside the index comes first, as a trace may have been moved with its index. */
static char *locate(const struct reader *index, const char *name)
{
    char *copy = duplicate_text(index->path);
    const char *home = dirname(copy);
    const char *last = strrchr(name, '/');
    const char *before_last = last ? memrchr(name, '/', (size_t)(last - name)) : NULL;
    char *candidates[] = {format_text("%s/%s", home, before_last ? before_last + 1 : name),
                          format_text("%s/%s", home, name), duplicate_text(name)};
    char *found = NULL;

    for (size_t i = 0; i < LENGTH_OF(candidates); i++) {
        if (!found && access(candidates[i], F_OK) == 0)
            found = duplicate_text(candidates[i]);
        free(candidates[i]);
    }
    free(copy);
    if (!found)
        die_at(index->path, index->line, "there is no file '%.200s'", name);
    claim_input(found, "the replayed trace");
    return found;
}

size_t source_open(const char *path)
{
    struct reader index = {.path = duplicate_text(path)};
    char *rest = NULL;
    char *line = read_content(&index);

    claim_input(path, "the replayed trace");
    if (line && rank_of_line(line, &rest) >= 0 && access(line, F_OK) != 0) {
        deal_lines(index.path);
    } else {
        for (; line; line = read_content(&index))
            add_reader(locate(&index, line));
        free(index.path);
        if (reader_count == 1)
            deal_lines(readers[0].path);
    }
    free(index.buffer);
    if (reader_count == 0)
        die("%s holds no trace", path);
    return reader_count;
}

char *source_next(int rank)
{
    struct reader *reader = &readers[rank];
    char *rest = NULL;

    for (char *line; (line = read_content(reader));) {
        if (dealt)
            reader->line = strtol(line, &rest, 10);
        if (dealt || require_rank(reader, line, &rest) == rank) {
            reader->has_own_lines = true;
            return rest;
        }
    }
    if (!reader->has_own_lines)
        die("%s has no line for rank %d", reader->path, rank);
    free(reader->buffer);
    reader->buffer = NULL;
    return NULL;
}
