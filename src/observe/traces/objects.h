/* The groups, communicators, windows and files that a trace's events name. Each is numbered once.
 */
#ifndef ORRERY_OBSERVE_TRACES_OBJECTS_H
#define ORRERY_OBSERVE_TRACES_OBJECTS_H

#include "mpi/comm/comm.h"
#include "observe/analysis/roster.h"

struct file;
struct win;

struct traced_object {
    unsigned number;
    char *name;                 /* NULL if it has none */
    struct group *members;      /* of a group */
    unsigned group, peer_group; /* of a communicator; they differ in an intercommunicator */
    bool has_lifetime;          /* of a communicator: events make it and free it */
    unsigned comm;              /* of a window or a file */
};

extern struct roster traced_groups, traced_comms, traced_windows, traced_files;

unsigned traced_group(struct group *group);
struct traced_object *traced_comm(const struct comm *comm);

/* Partitioned messages never match others, so readers must see them apart. */
unsigned traced_comm_of_partitions(const struct comm *comm);

unsigned traced_window(const struct win *win);
unsigned traced_file(const struct file *file);

#endif
