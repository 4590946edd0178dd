/* Files that appear whole or not at all. What was there before stays until then. */
#ifndef ORRERY_OBSERVE_FILES_OUTPUT_H
#define ORRERY_OBSERVE_FILES_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct output {
    char *name;  /* absolute, with its last part as it was given */
    char *path;  /* the same, once links are followed */
    char *draft; /* while there is one */
    FILE *stream;
};

/* Before the job: stops it if the file could not be written, or is one of the job's others. */
void output_prepare(struct output *output, const char *name, const char *role);

/* A pattern for mkstemp() on the file's own disk, or in TMPDIR for a device or a pipe. Free it. */
char *output_scratch_pattern(const struct output *output);

/* The same, in TMPDIR. */
char *output_temporary_pattern(void);

/* Writes the draft. These complain before they return false. */
bool output_open(struct output *output);
bool output_close(struct output *output);

/* Puts the draft in place if `is_good`, or removes it. Returns whether it is in place. */
bool output_finish(struct output *output, bool is_good);

/* Complains with errno's reason, and returns false. */
bool output_fail(const struct output *output);

/* Of the trace. A platform file cannot have it replace anything but a .trace file. */
const char *output_trace_name(const char *usual);

/* Free it. */
char *output_absolute_path(const char *name);

/* For a file from mkstemp(), which only its owner could read. */
void output_give_usual_mode(int file);

/* False, with errno set, unless all was written. */
bool output_write_at(int file, const void *bytes, size_t length, off_t position);

#endif
