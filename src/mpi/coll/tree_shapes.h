/* One rank's place in the trees that segments flow along. All but the last have rank 0 on top. */
#ifndef ORRERY_MPI_COLL_TREE_SHAPES_H
#define ORRERY_MPI_COLL_TREE_SHAPES_H

#include "mpi/coll/task.h"

enum {
    NO_PARENT = -1,
    MOST_CHAINS = 32,
    MOST_CHILDREN = 48 /* three for each digit of a rank in base 4 */
};

struct tree {
    int parent;
    int child_count;
    int children[MOST_CHILDREN];
};

typedef struct tree tree_shape(const struct team *team);

/* The other ranks hang from the top in up to `chains` runs, the longer ones first. */
struct tree tree_of_chains(const struct team *team, int chains);

struct tree tree_as_chain(const struct team *team);

/* The children of r are 2r + 1 and 2r + 2. */
struct tree tree_as_heap(const struct team *team);

/* A binary tree with the odd ranks on one side and the even ones on the other. */
struct tree tree_interleaved(const struct team *team);

/* The nearest child comes first. */
struct tree tree_binomial(const struct team *team);

/* A rank's parent lacks its highest set bit, so the nearest child has the largest subtree. */
struct tree tree_binomial_interleaved(const struct team *team);

/* A rank's parent lacks its lowest digit in base 4. The farthest three children come first. */
struct tree tree_4nomial(const struct team *team);

/* A binary tree in which each subtree is a run of ranks, topped by the last. The later comes first.
 */
struct tree tree_in_order(const struct team *team);

#endif
