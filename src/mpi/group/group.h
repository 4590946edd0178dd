/*
 * Ordered sets of processes. A group is immutable and shared between ranks: equal groups are one
 * object. A function that makes a group gives its caller one reference.
 */
#ifndef ORRERY_MPI_GROUP_GROUP_H
#define ORRERY_MPI_GROUP_GROUP_H

#include "mpi/core/check.h"

/* Members of consecutive ranks whose processes are evenly spaced. */
struct run {
    int rank, process; /* of the first */
    int count, stride;
};

struct group {
    int size;
    int run_count;
    long references;
    long serial;         /* never reused */
    long known_superset; /* a serial, which saves asking again */
    int sorted_count;
    struct run *sorted; /* made on first use */
    struct run runs[];
};

/* Zero is empty. */
struct group_builder {
    struct run *runs;
    size_t count, capacity;
    int size;
};

void group_builder_add(struct group_builder *builder, int process);
void group_builder_add_run(struct group_builder *builder, int process, int count, int stride);

/* Adds `count` members of a group: those of ranks `rank`, `rank + stride`... */
void group_builder_add_members(struct group_builder *builder, const struct group *group, int rank,
                               int count, int stride);

/* Leaves the builder empty. */
struct group *group_build(struct group_builder *builder);

struct group *group_of_range(int first_process, int count);
void group_destroy(struct group *group);

static inline struct group *group_hold(struct group *group)
{
    group->references++;
    return group;
}

static inline void group_release(struct group *group)
{
    if (--group->references == 0)
        group_destroy(group);
}

const struct run *group_run_of(const struct group *group, int rank);

/* The process index of a rank of the group. */
static inline int group_process(const struct group *group, int rank)
{
    const struct run *run =
        UNLIKELY(group->run_count > 1) ? group_run_of(group, rank) : group->runs;

    return run->process + (rank - run->rank) * run->stride;
}

/* MPI_UNDEFINED if the process is not a member. */
int group_rank(struct group *group, int process);

/* Fills `sorted` with runs that do not interleave, in the order of their processes. */
void group_sort(struct group *group);

/* The lowest process of a run. */
static inline int run_lowest(const struct run *run)
{
    return run->stride < 0 ? run->process + (run->count - 1) * run->stride : run->process;
}

/* What a group's handle stands for. */
struct group_view {
    struct group *group;
    MPI_Session session; /* that it derives from; it may be null or finalised */
};

/* Each takes a reference of its own for the handle. */
MPI_Group group_publish(struct group *group);
MPI_Group group_publish_in(struct group *group, MPI_Session session);

int check_group(struct rank *self, const char *name, MPI_Group handle, struct group **group);
int check_group_view(struct rank *self, const char *name, MPI_Group handle,
                     struct group_view **view);

static inline int check_rank_at(struct rank *self, const char *name, const int *ranks, int position,
                                int size)
{
    if (ranks[position] < 0 || ranks[position] >= size)
        return FAIL(self, MPI_ERR_RANK, "%s[%d] is %d, but the ranks are 0 to %d", name, position,
                    ranks[position], size - 1);
    return MPI_SUCCESS;
}

static inline int check_ranks(struct rank *self, const char *name, const int *ranks, int count,
                              int size)
{
    int error = check_array(self, name, ranks, count);

    for (int i = 0; i < count && !error; i++)
        error = check_rank_at(self, name, ranks, i, size);
    return error;
}

#endif
