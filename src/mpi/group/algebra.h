/* Groups made from other groups. */
#ifndef ORRERY_MPI_GROUP_ALGEBRA_H
#define ORRERY_MPI_GROUP_ALGEBRA_H

#include "mpi/group/group.h"

enum group_operation {
    GROUP_UNION,
    GROUP_INTERSECTION,
    GROUP_DIFFERENCE,
    /* For these two, the members of the second operand are ranks of the first. */
    GROUP_INCLUSION,
    GROUP_EXCLUSION
};

/* Recent results are remembered, as all ranks tend to ask the same. */
struct group *group_derive(enum group_operation operation, struct group *first,
                           struct group *second);

bool group_is_subset(struct group *part, struct group *whole);
bool groups_overlap(struct group *first, struct group *second);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int group_compare(struct group *first, struct group *second);

/* A member that was added twice, or MPI_UNDEFINED. */
int group_find_repeat(struct group *group);

#endif
