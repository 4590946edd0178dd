/* Which ranks of a communicator share a host. They are a node, and its lowest rank leads it. */
#ifndef ORRERY_MPI_COLL_ALGORITHMS_NODES_H
#define ORRERY_MPI_COLL_ALGORITHMS_NODES_H

#include "mpi/coll/schedule.h"

/* Shared by all the communicators of one group. */
struct node_layout {
    struct comm_part part;
    struct group *group;
    long references, takers;
    int node_count;
    bool is_uniform;  /* all nodes have one size */
    bool is_in_runs;  /* each node is a run of ranks */
    int *leaders;     /* by node */
    int *node_starts; /* where each node begins in `by_node`, and where the last ends */
    int *by_node;     /* ranks */
    struct whereabouts {
        int node, place;
    } * of_rank;
};

/*
 * For a task whose team is the communicator's whole group. With orrery/coll-discovery, the first
 * call on a communicator plans the messages by which SimGrid finds this out.
 */
const struct node_layout *nodes_of(struct schedule *schedule, const struct task *task);

struct team own_node(const struct node_layout *layout, int rank);

/* The ranks that have this one's place in each node. Unless it leads, nodes must be uniform. */
struct team across_nodes(const struct node_layout *layout, int rank);

#endif
