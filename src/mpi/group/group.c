#include "mpi/group/group.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

/* Every live group, by its runs. Runs are formed greedily, so equal groups have equal runs. */
static struct map groups;

static long last_serial;

static bool continues(const struct run *run, int process)
{
    return process == run->process + (long)run->count * run->stride;
}

void group_builder_add(struct group_builder *builder, int process)
{
    struct run *last = builder->count ? &builder->runs[builder->count - 1] : NULL;

    if (last && last->count == 1 && process != last->process)
        last->stride = process - last->process;
    if (last && continues(last, process)) {
        last->count++;
    } else {
        builder->runs =
            make_room(builder->runs, builder->count, &builder->capacity, sizeof *builder->runs);
        builder->runs[builder->count++] = (struct run){builder->size, process, 1, 1};
    }
    builder->size++;
}

void group_builder_add_run(struct group_builder *builder, int process, int count, int stride)
{
    for (int added = 1; added <= count; added++) {
        group_builder_add(builder, process + (added - 1) * stride);

        struct run *last = &builder->runs[builder->count - 1];
        if (last->stride == stride) {
            last->count += count - added;
            builder->size += count - added;
            return;
        }
    }
}

void group_builder_add_members(struct group_builder *builder, const struct group *group, int rank,
                               int count, int stride)
{
    for (int added = 0; added < count;) {
        int next = rank + added * stride;
        const struct run *run = group_run_of(group, next);
        int room = stride > 0 ? run->rank + run->count - 1 - next : next - run->rank;
        int taken = room / abs(stride) + 1;

        if (taken > count - added)
            taken = count - added;
        group_builder_add_run(builder, run->process + (next - run->rank) * run->stride, taken,
                              taken > 1 ? stride * run->stride : 1);
        added += taken;
    }
}

static struct group *intern(const struct run *runs, size_t run_count, int size)
{
    size_t bytes = run_count * sizeof *runs;
    void **slot = map_slot(&groups, runs, bytes);

    if (!*slot) {
        struct group *group = allocate(1, sizeof *group + bytes);
        *group = (struct group){.size = size, .run_count = (int)run_count, .serial = ++last_serial};
        memcpy(group->runs, runs, bytes);
        *slot = group;
    }
    return group_hold(*slot);
}

struct group *group_of_range(int first_process, int count)
{
    const struct run run = {0, first_process, count, 1};

    return intern(&run, count > 0, count);
}

struct group *group_build(struct group_builder *builder)
{
    struct group *group = builder->count ? intern(builder->runs, builder->count, builder->size)
                                         : group_of_range(0, 0);

    free(builder->runs);
    *builder = (struct group_builder){0};
    return group;
}

void group_destroy(struct group *group)
{
    map_remove(&groups, group->runs, (size_t)group->run_count * sizeof *group->runs);
    free(group->sorted);
    free(group);
}

const struct run *group_run_of(const struct group *group, int rank)
{
    const struct run *run = group->runs;

    for (int count = group->run_count; count > 1; count -= count / 2)
        run += run[count / 2].rank <= rank ? count / 2 : 0;
    return run;
}

static int compare_runs(const void *left, const void *right)
{
    return run_lowest(left) - run_lowest(right);
}

static bool interleave(const struct run *sorted, int count)
{
    for (int i = 1; i < count; i++) {
        const struct run *before = &sorted[i - 1];
        if (run_lowest(before) + (before->count - 1) * abs(before->stride) >=
            run_lowest(&sorted[i]))
            return true;
    }
    return false;
}

void group_sort(struct group *group)
{
    if (group->sorted || group->size == 0)
        return;
    group->sorted_count = group->run_count;
    group->sorted = duplicate(group->runs, (size_t)group->run_count, sizeof *group->runs);
    qsort(group->sorted, (size_t)group->run_count, sizeof *group->sorted, compare_runs);
    if (!interleave(group->sorted, group->run_count))
        return;

    group->sorted_count = group->size;
    group->sorted = reallocate(group->sorted, (size_t)group->size, sizeof *group->sorted);
    for (int rank = 0; rank < group->size; rank++)
        group->sorted[rank] = (struct run){rank, group_process(group, rank), 1, 1};
    qsort(group->sorted, (size_t)group->size, sizeof *group->sorted, compare_runs);
}

int group_rank(struct group *group, int process)
{
    const struct run *run = group->runs;

    if (group->size == 0)
        return MPI_UNDEFINED;
    if (group->run_count > 1) {
        group_sort(group);
        run = group->sorted;
        for (int count = group->sorted_count; count > 1; count -= count / 2)
            run += run_lowest(&run[count / 2]) <= process ? count / 2 : 0;
    }

    int distance = process - run->process;
    int steps = distance / run->stride;
    if (distance % run->stride != 0 || steps < 0 || steps >= run->count)
        return MPI_UNDEFINED;
    return run->rank + steps;
}

MPI_Group group_publish_in(struct group *group, MPI_Session session)
{
    if (group->size == 0)
        return MPI_GROUP_EMPTY;

    struct group_view *view = pool_take(sizeof *view);
    *view = (struct group_view){group_hold(group), session};
    return handle_create(HANDLE_GROUP, view);
}

MPI_Group group_publish(struct group *group)
{
    return group_publish_in(group, MPI_SESSION_NULL);
}

static struct group_view *empty_view(void)
{
    static struct group_view view;

    if (!view.group)
        view = (struct group_view){group_of_range(0, 0), MPI_SESSION_NULL};
    return &view;
}

int check_group_view(struct rank *self, const char *name, MPI_Group handle,
                     struct group_view **view)
{
    *view = handle == MPI_GROUP_EMPTY ? empty_view() : handle_object(handle, HANDLE_GROUP);
    return *view ? MPI_SUCCESS : FAIL_HANDLE(self, MPI_ERR_GROUP, name, handle, "group");
}

int check_group(struct rank *self, const char *name, MPI_Group handle, struct group **group)
{
    struct group_view *view = NULL;
    int error = check_group_view(self, name, handle, &view);

    if (!error)
        *group = view->group;
    return error;
}
