/* Descriptors 0, 1 and 2, which each rank may redirect or close for itself. */
#ifndef ORRERY_LIBC_DESCRIPTORS_H
#define ORRERY_LIBC_DESCRIPTORS_H

#include <stdbool.h>

/* Whether the caller is a rank that must not touch the job's own. */
bool descriptors_are_private(void);

/* As dup2() onto a standard descriptor. A negative source closes it. */
int descriptors_redirect(int source, int standard);

/* A new descriptor takes the lowest free number, which may be one that the rank has closed. */
int descriptors_renumber(int fresh);

#endif
