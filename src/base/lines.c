#include "base/lines.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct file_lines {
    struct lines lines;
    FILE *file;
    int error;
    char block[BUFSIZ + 1];
};

static struct {
    char *text;
    size_t capacity;
} latest;

struct lines lines_of_text(const char *text, const char *path)
{
    return (struct lines){.path = path,
                          .longest_line = LONGEST_LINE,
                          .most_lines = MOST_LINES,
                          .next = text,
                          .end = text + strlen(text)};
}

static bool read_block(struct lines *lines)
{
    struct file_lines *reader = CONTAINER_OF(lines, struct file_lines, lines);
    size_t length = fread(reader->block, 1, BUFSIZ, reader->file);

    if (ferror(reader->file) && !reader->error)
        reader->error = errno;
    reader->block[length] = '\0';
    lines->next = reader->block;
    lines->end = reader->block + length;
    return length > 0;
}

struct lines *lines_open(const char *path)
{
    FILE *file = fopen(path, "re");

    if (!file)
        return NULL;

    struct file_lines *reader = allocate_zeroed(1, sizeof *reader);
    reader->lines = lines_of_text("", path);
    reader->lines.refill = read_block;
    reader->file = file;
    return &reader->lines;
}

bool lines_close(struct lines *lines)
{
    struct file_lines *reader = CONTAINER_OF(lines, struct file_lines, lines);
    int error = reader->error;

    fclose(reader->file);
    free(reader);
    errno = error;
    return error == 0;
}

static bool has_more(struct lines *lines)
{
    return lines->next < lines->end || (lines->refill && lines->refill(lines));
}

/* Adds the bytes at hand, up to the line's end, to the `length` that it has. Returns its length. */
static size_t extend_line(struct lines *lines, size_t length)
{
    size_t part = strcspn(lines->next, lines->needs_line_feed ? "\n" : "\r\n");

    if (length + part > lines->longest_line)
        die_at(lines->path, lines->line, "the line is longer than the limit of %zu bytes",
               lines->longest_line);
    if (lines->next + part < lines->end && lines->next[part] == '\0')
        die_at(lines->path, lines->line, "this is not text in UTF-8: it holds a zero byte");
    if (length + part >= latest.capacity) {
        latest.capacity = 2 * (length + part + 1);
        latest.text = reallocate(latest.text, latest.capacity, 1);
    }
    memcpy(latest.text + length, lines->next, part);
    latest.text[length + part] = '\0';
    lines->next += part;
    return length + part;
}

/* A line ends in LF, CRLF, CR or the end of the text. */
char *lines_next(struct lines *lines)
{
    size_t length = 0;

    if (lines->is_after_return && has_more(lines) && *lines->next == '\n')
        lines->next++;
    if (!has_more(lines))
        return NULL;
    if (++lines->line > lines->most_lines)
        die_at(lines->path, lines->line, "more lines than the limit of %ld", lines->most_lines);
    do
        length = extend_line(lines, length);
    while (lines->next == lines->end && has_more(lines));
    lines->is_after_return = lines->next < lines->end && *lines->next++ == '\r';
    return text_without_mark(latest.text);
}
