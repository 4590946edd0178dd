/*
 * Conflicts between one-sided operations. Two conflict only if one starts while the other is yet
 * to be completed, so no order of the program's own can lie between them.
 */
#ifndef ORRERY_CHECK_STRICT_ACCESSES_H
#define ORRERY_CHECK_STRICT_ACCESSES_H

#include "mpi/rma/operation.h"

void accesses_watch(void);

/* For struct inspector. */
void access_check(struct win *win, const struct access *access);
void access_note_start(struct win *win, const struct access *access, const MPI_Request *request);
void access_note_update(const struct win *member, const struct buffer *memory, bool is_done);

#endif
