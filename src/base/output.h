/* Files that appear whole or not at all. What was there before stays until then. */
#ifndef ORRERY_BASE_OUTPUT_H
#define ORRERY_BASE_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct output {
    char *name;        /* absolute, with its last part as it was given */
    char *path;        /* the same, once links are followed */
    const char *label; /* in complaints. It starts as the path */
    char *draft;       /* while there is one */
    FILE *stream;
};

/* Touches nothing on the disk. */
struct output output_create(const char *name);
void output_destroy(struct output *output);

/* Stops the command if something is at that name that may not be written. */
void output_check_existing(const char *name);

/* A device or a pipe is written as it is: renaming would replace it. */
bool output_is_special(const char *name);

/* Writes the draft, which has the mode of the file that it will replace. These complain, and fail.
 */
bool output_open(struct output *output);
bool output_close(struct output *output);

/* Puts the draft in place if `is_good`, or removes it. Returns whether it is in place. */
bool output_finish(struct output *output, bool is_good);

/* A pattern for mkstemp() on the file's own disk, or in TMPDIR for a device or a pipe. Free it. */
char *output_scratch_pattern(const struct output *output);

/* The same, in TMPDIR. */
char *output_temporary_pattern(void);

/* Free it. */
char *output_absolute_path(const char *name);

/* For a file from mkstemp(), which only its owner could read. */
void output_give_usual_mode(int file);

/* False, with errno set, unless all was written. */
bool output_write_at(int file, const void *bytes, size_t length, off_t position);

#endif
