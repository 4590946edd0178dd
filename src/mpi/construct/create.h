/*
 * Making communicators. The members find their common context in shared memory, so the broadcast
 * that stands for the agreement runs on the new communicator and cannot meet other traffic.
 */
#ifndef ORRERY_MPI_CONSTRUCT_CREATE_H
#define ORRERY_MPI_CONSTRUCT_CREATE_H

#include "mpi/comm/comm.h"

/* The label of a call that is collective over the parent. No tag equals it. */
enum {
    LABEL_COLLECTIVE = -1
};

/*
 * Each of these gives a communicator with one reference and no handle. Only its members call.
 * Those that give the same parent, label and groups meet in the order of their calls. `remote` may
 * be NULL; so may `parent`, whose error handler and session are inherited.
 */
struct comm *comm_form(struct rank *self, const struct comm *parent, long label,
                       struct group *group, struct group *remote);

/* A communicator of the first `size` ranks. NULL for the others, who wait for nothing. */
struct comm *comm_form_of_first(struct rank *self, const struct comm *parent, int size);

/* The same groups, with no attribute, hint or topology. For windows and files. */
struct comm *comm_duplicate(struct rank *self, const struct comm *comm);

/* Collective over `comm`. NULL for the colour MPI_UNDEFINED, or one that the other side lacks. */
struct comm *comm_split(struct rank *self, struct comm *comm, int colour, int key);

/* Takes the parent's error handler and session. */
void comm_inherit(struct comm *comm, const struct comm *parent);

/* Gives the caller's reference to the program. NULL gives MPI_COMM_NULL. */
MPI_Comm comm_publish(struct comm *comm);

/* Does all that MPI_Comm_free does. */
int comm_withdraw(struct rank *self, struct comm *comm);

int check_freeable(struct rank *self, const struct comm *comm);

#endif
