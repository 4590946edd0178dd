/* What /proc says of a real process and all its descendants. */
#ifndef ORRERY_PROCESS_CHILDREN_FAMILY_H
#define ORRERY_PROCESS_CHILDREN_FAMILY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct family {
    bool is_at_work;    /* one of its threads runs, waits for a core, or waits for a disk */
    double cpu_seconds; /* never more than it has used */
    uint64_t signature; /* changes whenever any has run */
};

/* Allocates nothing, as programs wait for their children in signal handlers. */
struct family family_of(pid_t pid);

#endif
