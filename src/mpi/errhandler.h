/*
 * Error handlers. A communicator, window, file or session has its struct error_scope as its first
 * member: the calls that create, get, set and call handlers for all four are here.
 */
#ifndef ORRERY_MPI_ERRHANDLER_H
#define ORRERY_MPI_ERRHANDLER_H

#include "mpi/check.h"

/* Both accept NULL, which is the default handler. */
struct errhandler *errhandler_hold(struct errhandler *handler);
void errhandler_release(struct errhandler *handler);

int check_errhandler(struct rank *self, const char *name, MPI_Errhandler handle,
                     struct errhandler **handler);

/* Fails for a handler that was created for another kind of object. */
int check_errhandler_suits(struct rank *self, const struct errhandler *handler,
                           enum handle_kind kind);

/* Holds the handler and releases the one before. To inherit, give the parent's `handler`. */
void error_scope_set_handler(struct error_scope *scope, struct errhandler *handler);

/* That of MPI_FILE_NULL: offer it in calls that have no file yet. New files inherit its handler. */
struct error_scope *error_scope_of_files(struct rank *self);

/* The value of the attribute MPI_LASTUSEDCODE. It stays at this address. */
int *error_last_used_code(struct rank *self);

#endif
