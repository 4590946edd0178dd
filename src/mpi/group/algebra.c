#include "mpi/group/algebra.h"

#include "base/map.h"

#include <stdlib.h>

enum {
    REMEMBERED_RESULTS = 61
};

/* All three groups are held. */
static struct derivation {
    enum group_operation operation;
    struct group *first, *second, *result;
} remembered[REMEMBERED_RESULTS];

static void add_filtered(struct group_builder *builder, const struct group *group,
                         struct group *filter, bool keeps_members)
{
    for (const struct run *run = group->runs; run < group->runs + group->run_count; run++) {
        for (int i = 0; i < run->count; i++) {
            int process = run->process + i * run->stride;
            if ((group_rank(filter, process) != MPI_UNDEFINED) == keeps_members)
                group_builder_add(builder, process);
        }
    }
}

static void add_included(struct group_builder *builder, const struct group *group,
                         const struct group *ranks)
{
    for (const struct run *run = ranks->runs; run < ranks->runs + ranks->run_count; run++)
        group_builder_add_members(builder, group, run->process, run->count, run->stride);
}

static void add_all_but(struct group_builder *builder, const struct group *group,
                        struct group *ranks)
{
    int next = 0;

    group_sort(ranks);
    for (int i = 0; i < ranks->sorted_count; i++) {
        const struct run *run = &ranks->sorted[i];
        int lowest = run_lowest(run);
        int step = abs(run->stride);

        group_builder_add_members(builder, group, next, lowest - next, 1);
        for (int gap = 0; step > 1 && gap < run->count - 1; gap++)
            group_builder_add_members(builder, group, lowest + gap * step + 1, step - 1, 1);
        next = lowest + (run->count - 1) * step + 1;
    }
    group_builder_add_members(builder, group, next, group->size - next, 1);
}

static struct group *compute(enum group_operation operation, struct group *first,
                             struct group *second)
{
    struct group_builder builder = {0};

    switch (operation) {
    case GROUP_UNION:
        group_builder_add_members(&builder, first, 0, first->size, 1);
        add_filtered(&builder, second, first, false);
        break;
    case GROUP_INTERSECTION:
    case GROUP_DIFFERENCE:
        add_filtered(&builder, first, second, operation == GROUP_INTERSECTION);
        break;
    case GROUP_INCLUSION:
        add_included(&builder, first, second);
        break;
    case GROUP_EXCLUSION:
        add_all_but(&builder, first, second);
        break;
    }
    return group_build(&builder);
}

struct group *group_derive(enum group_operation operation, struct group *first,
                           struct group *second)
{
    uint64_t hash = hash_word(hash_word((uint64_t)first->serial) + (uint64_t)second->serial);
    struct derivation *entry = &remembered[(hash + operation) % REMEMBERED_RESULTS];
    const struct derivation old = *entry;

    if (old.operation != operation || old.first != first || old.second != second) {
        *entry = (struct derivation){operation, group_hold(first), group_hold(second),
                                     compute(operation, first, second)};
        if (old.result) {
            group_release(old.first);
            group_release(old.second);
            group_release(old.result);
        }
    }
    return group_hold(entry->result);
}

static int count_common(struct group *first, struct group *second)
{
    struct group *common = group_derive(GROUP_INTERSECTION, first, second);
    int count = common->size;

    group_release(common);
    return count;
}

bool group_is_subset(struct group *part, struct group *whole)
{
    if (part == whole || part->known_superset == whole->serial)
        return true;
    if (count_common(part, whole) != part->size)
        return false;
    part->known_superset = whole->serial;
    return true;
}

bool groups_overlap(struct group *first, struct group *second)
{
    return first->size < second->size ? count_common(first, second) : count_common(second, first);
}

int group_compare(struct group *first, struct group *second)
{
    if (first == second)
        return MPI_IDENT;
    return first->size == second->size && group_is_subset(first, second) ? MPI_SIMILAR
                                                                         : MPI_UNEQUAL;
}

int group_find_repeat(struct group *group)
{
    group_sort(group);
    for (int i = 1; i < group->sorted_count; i++) {
        if (group->sorted[i].process == group->sorted[i - 1].process)
            return group->sorted[i].process;
    }
    return MPI_UNDEFINED;
}
