/* The memory, types and tables that last as long as a schedule, or as one of its steps. */
#include "base/memory.h"
#include "mpi/coll/steps.h"

static void *possess(struct possession **list, size_t size)
{
    struct possession *possession = pool_take(sizeof *possession + size);

    *possession = (struct possession){.next = *list, .size = sizeof *possession + size};
    *list = possession;
    return possession->memory;
}

void possessions_give_up(struct possession *list)
{
    while (list) {
        struct possession *possession = list;
        list = possession->next;
        if (possession->type)
            datatype_release(possession->type);
        if (possession->table)
            block_table_release(possession->table);
        pool_give(possession, possession->size);
    }
}

struct buffer possess_like(struct possession **list, const struct buffer *like,
                           struct datatype *type, MPI_Count count)
{
    MPI_Count reach = count > 0 ? (count - 1) * type->extent : 0;
    MPI_Count low = type->true_lb + (reach < 0 ? reach : 0);
    /* An operation written in C assigns whole structures, padding and all. */
    MPI_Count last = type->true_extent > type->extent ? type->true_extent : type->extent;
    MPI_Count misalignment = low & (MPI_Count)(sizeof(max_align_t) - 1);
    size_t size = (reach < 0 ? -reach : reach) + last + misalignment;
    bool is_folded = UNLIKELY(folds_exist) && buffer_is_folded(like);
    char *room = is_folded ? buffer_folded_room(size) : possess(list, size);

    return (struct buffer){(char *)((uintptr_t)room + misalignment - low), count, type};
}

void *plan_memory(struct schedule *schedule, size_t size)
{
    return possess(&schedule->possessions, size);
}

void plan_hold_type(struct schedule *schedule, struct datatype *type)
{
    if (type->is_predefined)
        return;
    plan_memory(schedule, 0);
    schedule->possessions->type = datatype_hold(type);
}

void plan_take_table(struct schedule *schedule, struct block_table *table)
{
    plan_memory(schedule, 0);
    schedule->possessions->table = table;
}

struct buffer plan_scratch(struct schedule *schedule, const struct buffer *like, MPI_Count count)
{
    return possess_like(&schedule->possessions, like, like->type, count);
}

struct blocks plan_packed(struct schedule *schedule, const struct blocks *like, int count,
                          int rotation)
{
    struct datatype *byte = datatype_of(MPI_BYTE);

    if (!like->list) {
        MPI_Count size = buffer_bytes(&like->each);
        return blocks_cut_from(
            possess_like(&schedule->possessions, &like->each, byte, count * size), size);
    }

    struct blocks packed = {0};
    struct buffer largest = like->each;
    for (int i = 0; i < count; i++) {
        struct buffer block = block_at(like, count, i);
        packed.total += buffer_bytes(&block);
        largest = buffer_bytes(&block) > buffer_bytes(&largest) ? block : largest;
    }
    packed.each = possess_like(&schedule->possessions, &largest, byte, packed.total);
    packed.list = plan_packed_list(schedule, like->list, packed.each, rotation);
    return packed;
}
