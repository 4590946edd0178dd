/* The lines of a text, however they end, and without a byte order mark. */
#ifndef ORRERY_BASE_LINES_H
#define ORRERY_BASE_LINES_H

#include <stdbool.h>
#include <stddef.h>

/* The limits that a reader starts with. */
enum {
    LONGEST_LINE = 4096,
    MOST_LINES = 1 << 25
};

struct lines {
    const char *path;
    long line; /* the latest */
    size_t longest_line;
    long most_lines;
    bool needs_line_feed; /* so that a carriage return is part of its line */
    bool is_after_return;

    /* The bytes at hand, which a NUL follows, and what sets these two to more. False at the end. */
    const char *next, *end;
    bool (*refill)(struct lines *lines);
};

/* `text` must last. `path` is for messages. */
struct lines lines_of_text(const char *text, const char *path);

/* NULL, with errno set, if the file cannot be opened. */
struct lines *lines_open(const char *path);

/* False, with errno set, if the lines ended at an error. */
bool lines_close(struct lines *lines);

/*
 * NULL at the end. Stops the job at what is not text. The line may be changed, and lasts until any
 * reader is asked for another: so a reader for each rank costs little.
 */
char *lines_next(struct lines *lines);

#endif
