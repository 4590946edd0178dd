#include "mpi/coll/task.h"

static MPI_Count start_of(const struct blocks *blocks, int count, int index)
{
    MPI_Count start = index * blocks->each.count;

    return index >= count || start > blocks->total ? blocks->total : start;
}

struct buffer blocks_span(const struct blocks *blocks, int count, int first, int end)
{
    if (!blocks->list) {
        MPI_Count start = start_of(blocks, count, first);
        return buffer_slice(&blocks->each, start, start_of(blocks, count, end) - start);
    }

    struct buffer span = block_list_at(blocks->list, smaller(first, count - 1));
    span.count = block_list_start(blocks->list, smaller(end, count)) -
                 block_list_start(blocks->list, smaller(first, count));
    return span;
}
