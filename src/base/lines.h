/* The lines of a text file, however they end, and without a byte order mark. */
#ifndef ORRERY_BASE_LINES_H
#define ORRERY_BASE_LINES_H

#include <stdio.h>

enum {
    LONGEST_LINE = 4096,
    MOST_LINES = 1 << 25
};

/* Set the first two fields. */
struct lines {
    FILE *file;
    const char *path;
    long line; /* the latest */
    char text[LONGEST_LINE + 1];
};

/* NULL at the end, or at an error that ferror() tells. Stops the job at what is not text. */
char *lines_next(struct lines *lines);

#endif
