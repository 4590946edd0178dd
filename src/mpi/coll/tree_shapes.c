#include "mpi/coll/tree_shapes.h"

static void adopt(struct tree *tree, const struct team *team, int child)
{
    if (child < team->size)
        tree->children[tree->child_count++] = child;
}

struct tree tree_of_chains(const struct team *team, int chains)
{
    struct tree tree = {.parent = team->rank - 1};
    int others = team->size - 1;
    int head = 1;

    chains = smaller(smaller(chains, others), MOST_CHAINS);
    for (int i = 0; i < chains; i++) {
        int end = head + others / chains + (i < others % chains);

        if (team->rank == 0)
            adopt(&tree, team, head);
        if (team->rank == head)
            tree.parent = 0;
        if (team->rank >= head && team->rank + 1 < end)
            adopt(&tree, team, team->rank + 1);
        head = end;
    }
    return tree;
}

struct tree tree_as_chain(const struct team *team)
{
    return tree_of_chains(team, 1);
}

struct tree tree_as_heap(const struct team *team)
{
    struct tree tree = {.parent = team->rank == 0 ? NO_PARENT : (team->rank - 1) / 2};

    adopt(&tree, team, 2 * team->rank + 1);
    adopt(&tree, team, 2 * team->rank + 2);
    return tree;
}

struct tree tree_interleaved(const struct team *team)
{
    struct tree tree = {.parent = NO_PARENT};
    int width = 1 << floor_log2(team->rank + 1); /* of our level, which starts at width - 1 */
    int width_above = width / 2;

    if (width_above > 0)
        tree.parent = width_above - 1 + (team->rank + 1) % width_above;
    adopt(&tree, team, team->rank + width);
    adopt(&tree, team, team->rank + 2 * width);
    return tree;
}

struct tree tree_binomial(const struct team *team)
{
    struct tree tree = {.parent = team->rank == 0 ? NO_PARENT : team->rank & (team->rank - 1)};

    for (int bit = 1; bit < team->size && !(team->rank & bit); bit *= 2)
        adopt(&tree, team, team->rank + bit);
    return tree;
}

struct tree tree_binomial_interleaved(const struct team *team)
{
    struct tree tree = {.parent = NO_PARENT};
    int bit = 1;

    if (team->rank > 0) {
        bit = 2 << floor_log2(team->rank);
        tree.parent = team->rank - bit / 2;
    }
    for (; bit < team->size; bit *= 2)
        adopt(&tree, team, team->rank + bit);
    return tree;
}

struct tree tree_4nomial(const struct team *team)
{
    struct tree tree = {.parent = NO_PARENT};
    int levels = (ceil_log2(team->size) + 1) / 2;

    if (team->rank > 0) {
        levels = __builtin_ctz(team->rank) / 2;
        tree.parent = team->rank & -(4 << 2 * levels);
    }
    while (levels-- > 0) {
        for (int digit = 1; digit < 4; digit++)
            adopt(&tree, team, team->rank + (digit << 2 * levels));
    }
    return tree;
}

struct tree tree_in_order(const struct team *team)
{
    struct tree tree = {.parent = NO_PARENT};
    int first = 0;
    int top = team->size - 1;
    int middle = team->size / 2; /* where the later subtree starts */

    while (top != team->rank) {
        tree.parent = top;
        if (team->rank < middle) {
            top = middle - 1;
        } else {
            first = middle;
            top--;
        }
        middle = first + (top - first + 1) / 2;
    }
    if (middle < top)
        adopt(&tree, team, top - 1);
    if (first < middle)
        adopt(&tree, team, middle - 1);
    return tree;
}
