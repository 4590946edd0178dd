/* Ordered sets of processes. A group is immutable and shared between ranks. */
#ifndef ORRERY_MPI_COMM_GROUP_H
#define ORRERY_MPI_COMM_GROUP_H

#include "mpi/check.h"

struct group {
    int size;
    long references;
};

struct group *group_of_range(int first_process, int count);
struct group *group_hold(struct group *group);
void group_release(struct group *group);

/* The process index of a rank of the group. */
int group_process(const struct group *group, int rank);

/* MPI_UNDEFINED if the process is not a member. */
int group_rank(struct group *group, int process);

#endif
