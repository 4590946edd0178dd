/* Each selector's rules, as data. */
#ifndef ORRERY_MPI_COLL_RULES_H
#define ORRERY_MPI_COLL_RULES_H

#include "base/settings.h"
#include "mpi/coll/algorithms.h"

enum trait {
    COMMUTES = 1 << 0,
    ORDERED = 1 << 1, /* does not commute */
    DERIVED_TYPE = 1 << 2,
    POWER_OF_TWO = 1 << 3,
    EVEN = 1 << 4,
    DIVISIBLE = 1 << 5, /* at least as many elements as the largest power of two within P */
    REGULAR = 1 << 6,   /* equal blocks */
    WHOLE_GROUP = 1 << 7,
};

/* The first rule that fits wins. A bound of 0 is no bound, and a table ends with a rule of none. */
struct rule {
    int ranks_below;
    MPI_Count size_below; /* in the measure of the table */
    unsigned traits;
    algorithm *plan;
};

#define KIB ((MPI_Count)1024)
#define MIB (1024 * KIB)
#define ALWAYS(plan) ((const struct rule[]){{0, 0, 0, plan}})

enum measure {
    NO_MEASURE,
    BLOCK_SENT, /* bytes, as are the next four */
    BLOCK_RECEIVED,
    MEAN_BLOCK_RECEIVED,
    BYTES_SENT, /* from here on, in all the blocks */
    BYTES_RECEIVED,
    ELEMENTS_SENT,
    ELEMENTS_RECEIVED
};

struct rule_table {
    const struct rule *rules;
    enum measure measure;
};

struct selector {
    struct rule_table tables[TUNABLE_COLLECTIVES];
};

extern const struct selector default_selector, mpich_selector, ompi_selector;

/* The task's team must be the communicator's whole group. */
void plan_by_table(struct schedule *schedule, const struct rule_table *table,
                   const struct task *task);

#endif
