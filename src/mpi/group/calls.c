/* The MPI_Group_ calls. */
#include "base/memory.h"
#include "mpi/calls/group.h"
#include "mpi/group/algebra.h"

int mpi_group_size(struct rank *self, struct group *group, int *size)
{
    (void)self;
    *size = group->size;
    return MPI_SUCCESS;
}

int mpi_group_rank(struct rank *self, struct group *group, int *rank)
{
    *rank = group_rank(group, self->process.index);
    return MPI_SUCCESS;
}

int mpi_group_translate_ranks(struct rank *self, struct group *group1, int n, const int ranks1[],
                              struct group *group2, int ranks2[])
{
    for (int i = 0; i < n; i++) {
        if (ranks1[i] == MPI_PROC_NULL) {
            ranks2[i] = MPI_PROC_NULL;
            continue;
        }
        int error = check_rank_at(self, "ranks1", ranks1, i, group1->size);
        if (error)
            return error;
        ranks2[i] = group_rank(group2, group_process(group1, ranks1[i]));
    }
    return MPI_SUCCESS;
}

int mpi_group_compare(struct rank *self, struct group *group1, struct group *group2, int *result)
{
    (void)self;
    *result = group_compare(group1, group2);
    return MPI_SUCCESS;
}

static MPI_Group publish_derived(int operation, struct group *first, struct group *second,
                                 MPI_Session session)
{
    struct group *result = group_derive((enum group_operation)operation, first, second);
    MPI_Group handle = group_publish_in(result, session);

    group_release(result);
    return handle;
}

int mpi_group_combine(struct rank *self, struct group_view *group1, struct group_view *group2,
                      MPI_Group *newgroup, int operation)
{
    MPI_Session session = group1->group->size > 0 ? group1->session : group2->session;

    (void)self;
    *newgroup = publish_derived(operation, group1->group, group2->group, session);
    return MPI_SUCCESS;
}

/* Empties the builder, whose members are ranks of the group, even if there is an error already. */
static int select_ranks(struct rank *self, const struct group_view *view,
                        struct group_builder *builder, int operation, int error,
                        MPI_Group *newgroup)
{
    struct group *ranks = group_build(builder);
    int repeat = error ? MPI_UNDEFINED : group_find_repeat(ranks);

    if (repeat != MPI_UNDEFINED)
        error = FAIL(self, MPI_ERR_RANK, "rank %d is given more than once", repeat);
    if (!error)
        *newgroup = publish_derived(operation, view->group, ranks, view->session);
    group_release(ranks);
    return error;
}

int mpi_group_select(struct rank *self, struct group_view *group, int n, const int ranks[],
                     MPI_Group *newgroup, int operation)
{
    struct group_builder builder = {0};
    int error = MPI_SUCCESS;

    if (n > group->group->size)
        return FAIL(self, MPI_ERR_ARG, "n is %d, but the group has %d ranks", n,
                    group->group->size);
    for (int i = 0; i < n && !error; i++) {
        error = check_rank_at(self, "ranks", ranks, i, group->group->size);
        if (!error)
            group_builder_add(&builder, ranks[i]);
    }
    return select_ranks(self, group, &builder, operation, error, newgroup);
}

static int add_range(struct rank *self, struct group_builder *builder, const int range[3],
                     int position, int size)
{
    long first = range[0];
    long last = range[1];
    long stride = range[2];

    if (stride == 0 || (last - first) * stride < 0)
        return FAIL(self, MPI_ERR_ARG, "ranges[%d] never gets from %ld to %ld in steps of %ld",
                    position, first, last, stride);

    long count = (last - first) / stride + 1;
    long reached = first + (count - 1) * stride;
    if (first < 0 || first >= size || reached < 0 || reached >= size)
        return FAIL(self, MPI_ERR_RANK,
                    "ranges[%d] goes from %ld to %ld, but the ranks are 0 to %d", position, first,
                    reached, size - 1);
    if (builder->size + count > size)
        return FAIL(self, MPI_ERR_RANK, "ranges[%d] repeats a rank of an earlier range", position);
    group_builder_add_run(builder, (int)first, (int)count, (int)stride);
    return MPI_SUCCESS;
}

int mpi_group_select_ranges(struct rank *self, struct group_view *group, int n, int ranges[][3],
                            MPI_Group *newgroup, int operation)
{
    struct group_builder builder = {0};
    int error = MPI_SUCCESS;

    for (int i = 0; i < n && !error; i++)
        error = add_range(self, &builder, ranges[i], i, group->group->size);
    return select_ranks(self, group, &builder, operation, error, newgroup);
}

int mpi_group_free(struct rank *self, MPI_Group *group)
{
    struct group_view *view = NULL;
    int error = check_group_view(self, "group", *group, &view);

    if (error)
        return error;
    if (*group != MPI_GROUP_EMPTY) {
        handle_destroy(*group);
        group_release(view->group);
        pool_give(view, sizeof *view);
    }
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
