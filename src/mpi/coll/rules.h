/* The algorithms that can be named, and each selector's rules, as data. */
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
    MPI_Count size_below; /* what `size` measures is said at each table */
    unsigned traits;
    algorithm *plan;
};

struct selector {
    const char *name;
    const struct rule *rules[TUNABLE_COLLECTIVES];
};

struct named_algorithm {
    enum tunable_collective collective;
    const char *name; /* SimGrid's */
    algorithm *plan;
};

extern const struct selector default_selector, mpich_selector;

/* Ends with an entry that has no name. */
extern const struct named_algorithm named_algorithms[];

#endif
