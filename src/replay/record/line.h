/* Writes one line of a trace at a time: line_begin(), its fields, its options, line_end(). */
#ifndef ORRERY_REPLAY_RECORD_LINE_H
#define ORRERY_REPLAY_RECORD_LINE_H

#include "replay/format.h"

#include <sys/types.h>

enum visibility {
    FOR_ALL,
    FOR_US /* SimGrid skips it */
};

/* Returns where the line starts in its rank's file. */
off_t line_begin(int rank, enum visibility visibility, const char *action);

void line_number(long long number);
void line_amount(double amount);
void line_name(const char *name); /* as one word, with %XX for what is not plain */
void line_option(enum trace_option option, long long value);
void line_end(void);

/* Writes a source and a tag with room for any others, and returns where. */
off_t line_pattern(int source, int tag);

/* Replaces what line_pattern() wrote. */
void line_resolve(int rank, off_t pattern, int source, int tag);

/* Turns a line into a comment. */
void line_revoke(int rank, off_t start);

/* A type as SimGrid can read it. It lacks derived ones, which are so counted in bytes. */
struct traced_type {
    int number;
    MPI_Count scale; /* of a count */
    bool is_derived;
};

struct traced_type traced_type_of(const struct datatype *type);

#endif
