/* What an algorithm is asked to do: among whom, and with which buffers. */
#ifndef ORRERY_MPI_COLL_TASK_H
#define ORRERY_MPI_COLL_TASK_H

#include "mpi/coll/block_list.h"
#include "mpi/op/op.h"

/* Some ranks of a communicator, numbered from 0. */
struct team {
    int size;
    int rank;           /* our own; NOT_IN_TEAM in the remote group of an intercommunicator */
    int rotation;       /* added to a number, modulo the size, before it is mapped */
    int first, stride;  /* the mapping to the communicator's ranks... */
    const int *members; /* ...or to places in this list of them */
};

enum {
    NOT_IN_TEAM = -1
};

static inline struct team team_of_range(int size, int rank, int first, int stride)
{
    return (struct team){.size = size, .rank = rank, .first = first, .stride = stride};
}

/* The number, which may be up to one turn out, brought between 0 and the size. */
static inline int team_wrap(const struct team *team, int number)
{
    if (number < 0)
        return number + team->size;
    return number < team->size ? number : number - team->size;
}

/* The same team, renumbered from the root. */
static inline struct team team_rooted(struct team team, int root)
{
    team.rank = team_wrap(&team, team.rank - root);
    team.rotation = team_wrap(&team, team.rotation + root);
    return team;
}

static inline int team_member(const struct team *team, int number)
{
    int place = team->first + team_wrap(team, number + team->rotation) * team->stride;

    return team->members ? team->members[place] : place;
}

/* A buffer cut into one block for each member. A plain buffer is `each` alone. */
struct blocks {
    struct buffer each;
    MPI_Count total; /* elements in all; the last block ends there, and none goes past it */
    const struct block_list *list; /* irregular blocks; NULL if they follow `each` end to end */
};

struct task {
    struct team team;
    int root; /* a number in the team */
    struct blocks send, recv;
    void *state; /* for a phase that needs more */
};

static inline struct blocks blocks_of(struct buffer each, int count)
{
    return (struct blocks){.each = each, .total = each.count * count};
}

/* The buffer cut into blocks of `size` elements. */
static inline struct blocks blocks_cut_from(struct buffer whole, MPI_Count size)
{
    return (struct blocks){.each = buffer_slice(&whole, 0, size), .total = whole.count};
}

/* Blocks `first` to `end` - 1 of `count`, which must lie end to end and have one type. */
struct buffer blocks_span(const struct blocks *blocks, int count, int first, int end);

static inline struct buffer block_at(const struct blocks *blocks, int count, int index)
{
    return blocks->list ? block_list_at(blocks->list, index)
                        : blocks_span(blocks, count, index, index + 1);
}

/* Of a buffer that was cut from a whole. Even an empty one is a segment. */
static inline int segment_count(const struct blocks *segments)
{
    return segments->total == 0 ? 1 : (int)((segments->total - 1) / segments->each.count + 1);
}

static inline struct buffer segment_at(const struct blocks *segments, int index)
{
    return block_at(segments, segment_count(segments), index);
}

static inline struct buffer send_block(const struct task *task, int index)
{
    return block_at(&task->send, task->team.size, index);
}

static inline struct buffer recv_block(const struct task *task, int index)
{
    return block_at(&task->recv, task->team.size, index);
}

static inline struct buffer recv_span(const struct task *task, int first, int end)
{
    return blocks_span(&task->recv, task->team.size, first, end);
}

static inline struct buffer bytes_of_dense(struct buffer data)
{
    return buffer_of_bytes((char *)((uintptr_t)data.address + data.type->true_lb),
                           buffer_bytes(&data));
}

static inline bool is_power_of_two(int number)
{
    return (number & (number - 1)) == 0;
}

/* For a positive number. */
static inline int floor_log2(int number)
{
    return 31 - __builtin_clz((unsigned)number);
}

static inline int ceil_log2(int number)
{
    return floor_log2(number) + !is_power_of_two(number);
}

/* Of a number below `size`, which is a power of two. */
static inline int reverse_bits(int number, int size)
{
    int reversed = 0;

    for (int bit = 1; bit < size; bit *= 2)
        reversed = 2 * reversed + ((number & bit) != 0);
    return reversed;
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

#endif
