/* hwloc would read this machine's cores from /sys, but takes another topology from variables. */
#ifndef ORRERY_LIBC_TOPOLOGY_H
#define ORRERY_LIBC_TOPOLOGY_H

#include <stdbool.h>

bool topology_is_told_by(const char *name);

/* The value of such a one that describes the rank's host. NULL outside a rank. */
char *topology_variable(const char *name);

#endif
