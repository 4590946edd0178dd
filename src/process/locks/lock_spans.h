/* The parts of a file that locks cover. */
#ifndef ORRERY_PROCESS_LOCKS_LOCK_SPANS_H
#define ORRERY_PROCESS_LOCKS_LOCK_SPANS_H

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>

struct span {
    off_t first, last;
    bool is_exclusive;
    bool is_of_flock; /* these and the others never meet */
};

struct spans {
    struct span *items;
    size_t count, capacity;
};

/* Restates the range from the start of the file. Gives 0 or an errno value. */
int span_of_range(int file, struct flock *range, struct span *span);

bool spans_overlap(struct span one, struct span other);
bool spans_conflict(struct span one, struct span other);

/* Asks the kernel for the locks that the descriptor's open file description has. */
void spans_read(struct spans *spans, int file);

#endif
