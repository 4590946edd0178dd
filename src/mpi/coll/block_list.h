/*
 * Irregular blocks. Every rank of an Allgatherv or a Reduce_scatter gives the same counts, so ranks
 * share one table of them, and each keeps only a view of it.
 */
#ifndef ORRERY_MPI_COLL_BLOCK_LIST_H
#define ORRERY_MPI_COLL_BLOCK_LIST_H

#include "mpi/datatype/buffer.h"

struct block_table;
struct schedule;

struct block_list {
    const struct block_table *table;
    struct buffer origin;    /* where displacements count from, and in what */
    struct datatype **types; /* if each block has its own; displacements are then bytes */
    bool is_packed;          /* blocks lie end to end, whatever the table's displacements */
    int rotation;            /* block j is the table's block j + `rotation` */
    MPI_Count unit;          /* elements for each of the table's */
};

/* The arrays are copied, but `types` is kept. Without displacements, blocks lie end to end. */
const struct block_list *plan_block_list(struct schedule *schedule, struct buffer origin, int count,
                                         struct counts counts, struct counts displacements,
                                         struct datatype **types);

/*
 * Blocks end to end from `origin`, whose block j has the size of block j + `rotation` of `like`.
 * They are bytes, or else have the one type of `like`.
 */
const struct block_list *plan_packed_list(struct schedule *schedule, const struct block_list *like,
                                          struct buffer origin, int rotation);

struct buffer block_list_at(const struct block_list *list, int index);

/* The elements in the blocks before that one, which may be the one past the last. */
MPI_Count block_list_start(const struct block_list *list, int index);

void block_table_release(struct block_table *table);

#endif
