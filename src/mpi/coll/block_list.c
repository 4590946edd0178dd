#include "mpi/coll/block_list.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/coll/schedule.h"

#include <stdlib.h>

enum {
    FEWEST_BLOCKS_TO_SHARE = 32
};

struct block_table {
    long references;
    uint64_t hash;
    int count;
    struct entry {
        MPI_Count displacement;
        MPI_Count before; /* elements in the earlier blocks; a last entry has the total */
    } at[];
};

/* By hash. */
static struct map shared_tables;

static size_t table_size(int count)
{
    return sizeof(struct block_table) + (count + 1) * sizeof(struct entry);
}

static void fill(struct block_table *table, int count, struct counts counts,
                 struct counts displacements)
{
    MPI_Count before = 0;

    *table = (struct block_table){.count = count};
    for (int i = 0; i < count; i++) {
        MPI_Count displacement = displacements.values ? counts_at(displacements, i) : before;

        table->at[i] = (struct entry){displacement, before};
        before += counts_at(counts, i);
        table->hash = hash_word(table->hash + 1 + 31 * (uint64_t)displacement + (uint64_t)before);
    }
    table->at[count] = (struct entry){0, before};
}

static bool are_equal(const struct block_table *a, const struct block_table *b)
{
    return a->count == b->count && memcmp(a->at, b->at, (a->count + 1) * sizeof *a->at) == 0;
}

/* Gives an equal table in place of this one, if there is one. */
static struct block_table *share(struct block_table *table)
{
    void **slot = map_slot(&shared_tables, &table->hash, sizeof table->hash);

    if (!*slot) {
        *slot = table;
    } else if (are_equal(*slot, table)) {
        free(table);
        table = *slot;
    }
    table->references++;
    return table;
}

void block_table_release(struct block_table *table)
{
    if (--table->references > 0)
        return;
    if (map_get(&shared_tables, &table->hash, sizeof table->hash) == table)
        map_remove(&shared_tables, &table->hash, sizeof table->hash);
    free(table);
}

static const struct block_table *plan_table(struct schedule *schedule, int count,
                                            struct counts counts, struct counts displacements)
{
    bool is_shared = count >= FEWEST_BLOCKS_TO_SHARE;
    struct block_table *table =
        is_shared ? allocate(1, table_size(count)) : plan_memory(schedule, table_size(count));

    fill(table, count, counts, displacements);
    if (is_shared) {
        table = share(table);
        plan_take_table(schedule, table);
    }
    return table;
}

const struct block_list *plan_block_list(struct schedule *schedule, struct buffer origin, int count,
                                         struct counts counts, struct counts displacements,
                                         struct datatype **types)
{
    struct block_list *list = plan_memory(schedule, sizeof *list);

    *list = (struct block_list){plan_table(schedule, count, counts, displacements), origin, types,
                                .unit = 1};
    return list;
}

static const struct block_table *plan_table_of_bytes(struct schedule *schedule,
                                                     const struct block_list *like)
{
    int count = like->table->count;
    MPI_Count *sizes = allocate(count, sizeof *sizes);

    for (int i = 0; i < count; i++) {
        struct buffer block = block_list_at(like, i);
        sizes[i] = buffer_bytes(&block);
    }

    const struct block_table *table =
        plan_table(schedule, count, COUNTS_OF(sizes), (struct counts){0});
    free(sizes);
    return table;
}

const struct block_list *plan_packed_list(struct schedule *schedule, const struct block_list *like,
                                          struct buffer origin, int rotation)
{
    struct block_list *list = plan_memory(schedule, sizeof *list);

    *list = (struct block_list){like->table, origin, .is_packed = true,
                                .rotation = (like->rotation + rotation) % like->table->count,
                                .unit = like->unit};
    if (like->types)
        list->table = plan_table_of_bytes(schedule, like);
    else if (origin.type != like->origin.type)
        list->unit *= like->origin.type->size;
    return list;
}

MPI_Count block_list_start(const struct block_list *list, int index)
{
    const struct block_table *table = list->table;
    MPI_Count skipped = table->at[list->rotation].before;

    index += list->rotation;
    if (index > table->count) {
        index -= table->count;
        skipped -= table->at[table->count].before;
    }
    return list->unit * (table->at[index].before - skipped);
}

struct buffer block_list_at(const struct block_list *list, int index)
{
    if (list->is_packed) {
        MPI_Count start = block_list_start(list, index);
        return buffer_slice(&list->origin, start, block_list_start(list, index + 1) - start);
    }

    const struct entry *entry = &list->table->at[index];
    struct buffer block =
        buffer_slice(&list->origin, entry->displacement, entry[1].before - entry->before);
    if (list->types)
        block.type = list->types[index];
    return block;
}
