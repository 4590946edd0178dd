/*
 * Random operations on groups, against plain arrays of world ranks.
 * Ranks: 4 1 61
 */
#include "errors.h"

enum {
    MOST_RANKS = 64,
    KEPT = 8,
    ROUNDS = 3000
};

struct model {
    MPI_Group group;
    int count;
    int members[MOST_RANKS];
};

static MPI_Group world;
static unsigned short seed[3] = {1, 2, 3};

static int roll(int limit)
{
    return (int)(erand48(seed) * limit);
}

static int position_in(const int *values, int count, int value)
{
    for (int i = 0; i < count; i++) {
        if (values[i] == value)
            return i;
    }
    return MPI_UNDEFINED;
}

static int rank_in(const struct model *model, int member)
{
    return position_in(model->members, model->count, member);
}

static void verify(const struct model *model)
{
    int ranks[MOST_RANKS];
    int found[MOST_RANKS];
    int value = -1;

    for (int i = 0; i < size; i++)
        ranks[i] = i;
    MPI_Group_size(model->group, &value);
    EXPECT(value == model->count);
    MPI_Group_rank(model->group, &value);
    EXPECT(value == rank_in(model, rank));
    MPI_Group_translate_ranks(model->group, model->count, ranks, world, found);
    EXPECT(memcmp(found, model->members, model->count * sizeof(int)) == 0);
    MPI_Group_translate_ranks(world, size, ranks, model->group, found);
    for (int i = 0; i < size; i++)
        EXPECT(found[i] == rank_in(model, i));
}

static void keep_those(struct model *result, const struct model *from, const struct model *filter,
                       int are_in_filter)
{
    for (int i = 0; i < from->count; i++) {
        if ((rank_in(filter, from->members[i]) != MPI_UNDEFINED) == are_in_filter)
            result->members[result->count++] = from->members[i];
    }
}

static void compare(const struct model *first, const struct model *second)
{
    struct model common = {.count = 0};
    int wanted = MPI_UNEQUAL;
    int result = -1;

    keep_those(&common, first, second, 1);
    if (common.count == first->count && common.count == second->count)
        wanted = memcmp(first->members, second->members, common.count * sizeof(int)) ? MPI_SIMILAR
                                                                                     : MPI_IDENT;
    MPI_Group_compare(first->group, second->group, &result);
    EXPECT(result == wanted);
}

static struct model combine(const struct model *first, const struct model *second)
{
    struct model result = {.count = 0};

    switch (roll(4)) {
    case 0:
        keep_those(&result, first, second, 1);
        MPI_Group_intersection(first->group, second->group, &result.group);
        break;
    case 1:
        keep_those(&result, first, second, 0);
        MPI_Group_difference(first->group, second->group, &result.group);
        break;
    default:
        result = *first;
        keep_those(&result, second, first, 0);
        MPI_Group_union(first->group, second->group, &result.group);
    }
    return result;
}

/* Ranges that share no rank, and the ranks that they give. */
struct choice {
    int range_count, count;
    int ranges[MOST_RANKS][3], ranks[MOST_RANKS];
};

static void try_range(struct choice *choice, int limit)
{
    int first = roll(limit);
    int last = roll(2) ? roll(limit) : first;
    int stride = (1 + roll(4)) * (last < first ? -1 : 1);
    int count = (last - first) / stride + 1;

    for (int i = 0; i < count; i++) {
        if (position_in(choice->ranks, choice->count, first + i * stride) != MPI_UNDEFINED)
            return;
    }
    for (int i = 0; i < count; i++)
        choice->ranks[choice->count++] = first + i * stride;
    memcpy(choice->ranges[choice->range_count++], (int[]){first, last, stride}, sizeof(int[3]));
}

static struct model choose(const struct model *from)
{
    struct choice choice = {.count = 0};
    struct model chosen = {.count = 0};
    struct model rest = {.count = 0};

    for (int tries = roll(12); from->count > 0 && tries > 0; tries--)
        try_range(&choice, from->count);
    for (int i = 0; i < choice.count; i++)
        chosen.members[chosen.count++] = from->members[choice.ranks[i]];
    keep_those(&rest, from, &chosen, 0);

    switch (roll(4)) {
    case 0:
        MPI_Group_incl(from->group, choice.count, choice.ranks, &chosen.group);
        return chosen;
    case 1:
        MPI_Group_range_incl(from->group, choice.range_count, choice.ranges, &chosen.group);
        return chosen;
    case 2:
        MPI_Group_excl(from->group, choice.count, choice.ranks, &rest.group);
        return rest;
    default:
        MPI_Group_range_excl(from->group, choice.range_count, choice.ranges, &rest.group);
        return rest;
    }
}

static void play(void)
{
    struct model all = {.group = world, .count = size};
    struct model kept[KEPT];

    for (int i = 0; i < size; i++)
        all.members[i] = i;
    for (int i = 0; i < KEPT; i++)
        kept[i] = choose(&all);
    for (int round = 0; round < ROUNDS; round++) {
        const struct model *first = roll(4) ? &kept[roll(KEPT)] : &all;
        const struct model *second = &kept[roll(KEPT)];
        struct model result = roll(2) ? combine(first, second) : choose(first);
        struct model *place = &kept[roll(KEPT)];

        verify(&result);
        compare(&result, first);
        compare(second, &result);
        MPI_Group_free(&place->group);
        EXPECT(place->group == MPI_GROUP_NULL);
        *place = result;
    }
    for (int i = 0; i < KEPT; i++)
        MPI_Group_free(&kept[i].group);
}

static void refuse_mistakes(void)
{
    MPI_Group group = MPI_GROUP_NULL;
    int value = 0;

    let_errors_return();
    EXPECT_ERROR(MPI_ERR_GROUP, MPI_Group_size(MPI_GROUP_NULL, &value));
    EXPECT_ERROR(MPI_ERR_RANK, MPI_Group_incl(world, 1, &size, &group));
    EXPECT_ERROR(MPI_ERR_RANK, MPI_Group_translate_ranks(world, 1, &size, world, &value));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Group_range_incl(world, 1, (int[][3]){{0, 0, 0}}, &group));
#ifndef MPICH /* which lets these pass */
    if (size >= 4) {
        EXPECT_ERROR(MPI_ERR_RANK, MPI_Group_excl(world, 3, (int[]){1, 2, 1}, &group));
        EXPECT(MPI_Group_range_incl(world, 2, (int[][3]){{0, 2, 2}, {3, 2, -1}}, &group));
    }
#endif
}

int main(void)
{
    join();
    seed[0] += rank % 3;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    play();
    refuse_mistakes();
    MPI_Group_free(&world);
    return MPI_Finalize();
}
