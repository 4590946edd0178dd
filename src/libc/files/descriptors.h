/* Descriptors. Each rank may redirect or close 0, 1 and 2 for itself, and owns those it opens. */
#ifndef ORRERY_LIBC_FILES_DESCRIPTORS_H
#define ORRERY_LIBC_FILES_DESCRIPTORS_H

#include <stdbool.h>

/* Whether the caller is a rank that must not touch the job's own. */
bool descriptors_are_private(void);

/* As dup2() onto a standard descriptor. A negative source closes it. */
int descriptors_redirect(int source, int standard);

/* A new descriptor takes the lowest free number, which may be one that the rank has closed. */
int descriptors_renumber(int fresh);

/* These two note that the caller has made a descriptor, and return it. It may be -1. */
int descriptors_claim(int fresh);
int descriptors_note_copy(int file, int copy);

/* Lets go of the locks that closing it releases. Take no turn between this and the closing. */
void descriptors_before_closing(int file);

#endif
