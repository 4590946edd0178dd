#include "replay/play/source.h"

#include "base/claims.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/text.h"
#include "observe/files/spool.h"
#include "replay/format.h"
#include "settings/settings.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LONGEST_TRACE_LINE = 64 << 20,
    LONGEST_COMPLAINT = 400,
    USUAL_RANKS = 4096
};

/* No file stays open, so there may be more of them than descriptors. */
struct reader {
    struct lines lines;
    off_t offset;
    char *buffer;
    size_t size;
    bool has_own_lines;
};

static struct reader *readers;
static size_t reader_count, reader_capacity;

/* A file of all ranks' lines is dealt into this, each line after its number. */
static struct spool *dealt;

void source_refuse(int rank, const char *format, ...)
{
    char complaint[LONGEST_COMPLAINT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    die_at(readers[rank].lines.path, readers[rank].lines.line, "%s", complaint);
}

static size_t read_file(struct reader *reader)
{
    int file = open(reader->lines.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? -1 : pread(file, reader->buffer, reader->size, reader->offset);

    if (got < 0)
        die("cannot read %s: %s", reader->lines.path, strerror(errno));
    close(file);
    reader->offset += got;
    return (size_t)got;
}

static bool refill(struct lines *lines)
{
    struct reader *reader = CONTAINER_OF(lines, struct reader, lines);

    if (!reader->buffer) {
        reader->size = trace_buffer_size(MAX(reader_count, 1));
        reader->buffer = allocate(reader->size + 1, 1);
    }

    size_t length =
        dealt ? spool_read(dealt, (size_t)(reader - readers), reader->buffer, reader->size)
              : read_file(reader);
    reader->buffer[length] = '\0';
    lines->next = reader->buffer;
    lines->end = reader->buffer + length;
    return length > 0;
}

static struct reader reader_of(const char *path)
{
    struct reader reader = {.lines = lines_of_text("", path)};

    reader.lines.longest_line = LONGEST_TRACE_LINE;
    reader.lines.most_lines = LONG_MAX;
    reader.lines.needs_line_feed = true;
    reader.lines.refill = refill;
    return reader;
}

/* NULL at the end of the file. */
static char *read_line(struct reader *reader)
{
    char *line = lines_next(&reader->lines);

    if (!line)
        return NULL;
    line = text_trim(line);
    if (strchr(line, '\r'))
        die_at(reader->lines.path, reader->lines.line,
               "lines must end in LF or CRLF, not in CR alone");
    return line;
}

/* Any other line that starts so is a comment. */
static bool is_hidden(const char *line)
{
    const char *rest = text_after(line, TRACE_HIDDEN);

    return rest && (isblank((unsigned char)*rest) || isdigit((unsigned char)*rest));
}

/* Skips blank lines and comments. */
static char *read_content(struct reader *reader)
{
    for (char *line; (line = read_line(reader));) {
        if (is_hidden(line))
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
        die_at(reader->lines.path, reader->lines.line, "expected a rank and an action, not '%.60s'",
               line);
    return rank;
}

static void add_reader(const char *path)
{
    readers = make_room(readers, reader_count, &reader_capacity, sizeof *readers);
    readers[reader_count++] = reader_of(path);
}

static void deal_lines(const char *path)
{
    struct reader all = reader_of(path);
    struct spool *spool = spool_create(output_temporary_pattern(), "a temporary file", USUAL_RANKS);
    char number[sizeof "-9223372036854775808"];
    char *rest = NULL;

    for (char *line; (line = read_content(&all));) {
        size_t rank = (size_t)require_rank(&all, line, &rest);
        spool_append(spool, rank, number,
                     (size_t)snprintf(number, sizeof number, "%ld", all.lines.line));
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
    char *copy = duplicate_text(index->lines.path);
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
        die_at(index->lines.path, index->lines.line, "there is no file '%.200s'", name);
    claim_input(found, "the replayed trace");
    return found;
}

size_t source_open(const char *path)
{
    struct reader index = reader_of(path);
    char *rest = NULL;
    char *line = read_content(&index);

    claim_input(path, "the replayed trace");
    if (line && rank_of_line(line, &rest) >= 0 && access(line, F_OK) != 0) {
        deal_lines(path);
    } else {
        for (; line; line = read_content(&index))
            add_reader(locate(&index, line));
        if (reader_count == 1)
            deal_lines(readers[0].lines.path);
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
            reader->lines.line = strtol(line, &rest, 10);
        if (dealt || require_rank(reader, line, &rest) == rank) {
            reader->has_own_lines = true;
            return rest;
        }
    }
    if (!reader->has_own_lines)
        die("%s has no line for rank %d", reader->lines.path, rank);
    free(reader->buffer);
    reader->buffer = NULL;
    reader->lines.next = reader->lines.end = "";
    return NULL;
}
