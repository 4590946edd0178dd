/* Sessions, and their process sets. */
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

/* NULL if no set has that name. */
struct group *process_set_named(const struct rank *self, const char *name);

/* Sends this call's errors to the handler that is meant for the object that it is to create. */
int offer_handler(struct rank *self, struct errhandler *handler, enum handle_kind kind);

int check_session(struct rank *self, const char *name, MPI_Session handle,
                  struct session **session);

#endif
