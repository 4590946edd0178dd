/* Sessions. */
#ifndef ORRERY_MPI_COMM_SESSION_H
#define ORRERY_MPI_COMM_SESSION_H

#include "mpi/group/group.h"

struct session {
    struct error_scope scope;
    long references;           /* its handle, and the communicators made from it */
    struct bsend_pool *buffer; /* from MPI_Session_attach_buffer */
    const char *thread_level;
};

/* Both accept NULL. */
struct session *session_hold(struct session *session);
void session_release(struct session *session);

int check_session(struct rank *self, const char *name, MPI_Session handle,
                  struct session **session);

#endif
