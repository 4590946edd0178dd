/*
 * A parallel-port generalised fat tree with destination-mod-k routing (Zahavi, "D-Mod-K routing
 * providing non-blocking traffic for shift permutations on real life fat trees", 2010).
 * A node's place in its level is subtree·width + column. A route keeps, at each level, to the
 * column that its destination picks.
 */
#include "platform/routing/cluster.h"

#include <string.h>

static uint32_t cable_above(const struct tree_level *level, uint32_t place, uint32_t parallel,
                            uint32_t parent)
{
    return level->first_cable + (place * level->cables + parallel) * level->parents + parent;
}

/* Most trees have single cables, and a division is slow. */
static uint32_t pick_cable(const struct tree_level *level, uint32_t number)
{
    return level->cables == 1 ? 0 : number % level->cables;
}

static void route_fat_tree(const struct cluster *cluster, uint32_t source, uint32_t destination,
                           struct route *route)
{
    struct {
        uint32_t place, parent;
    } descent[MOST_LEVELS];
    const struct tree_level *level = cluster->fat_tree.level;
    uint32_t from = source;
    uint32_t to = destination;
    uint32_t picks = destination;
    uint32_t column = 0;
    int height = 0;

    do {
        uint32_t parent = picks % level->parents;
        uint32_t place = from * level->width + column;
        picks /= level->parents;
        route_add_member(route, &cluster->limiters, level->first_node + place);
        route_add_cable(route, cluster, cable_above(level, place, pick_cable(level, picks), parent),
                        SIDE_UP);
        descent[height].place = to * level->width + column;
        descent[height++].parent = parent;
        column += parent * level->width;
        from /= level->children;
        to /= level->children;
        level++;
    } while (from != to);

    uint32_t node = level->first_node + to * level->width + column;
    while (height-- > 0) {
        uint32_t place = descent[height].place;
        level--;
        route_add_cable(
            route, cluster,
            cable_above(level, place, pick_cable(level, source), descent[height].parent),
            SIDE_DOWN);
        route_add_member(route, &cluster->limiters, node);
        node = level->first_node + place;
    }
    route_add_member(route, &cluster->limiters, node);
}

static bool read_levels(struct fat_tree *tree, char *parameters)
{
    uint32_t height = 0;
    uint32_t counts[3][MOST_LEVELS];

    if (parse_counts(strsep(&parameters, ";"), &height, 1) != 1)
        return false;
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        if (parse_counts(strsep(&parameters, ";"), counts[i], MOST_LEVELS) != (int)height)
            return false;
    tree->height = (int)height;
    for (int i = 0; i < tree->height; i++)
        tree->level[i] = (struct tree_level){
            .children = counts[0][i], .parents = counts[1][i], .cables = counts[2][i]};
    return !parameters;
}

const char *fat_tree_shape(struct cluster *cluster, char *parameters, struct extent *extent)
{
    struct fat_tree *tree = &cluster->fat_tree;

    if (!read_levels(tree, parameters))
        return "a FAT_TREE takes LEVELS;CHILDREN,...;PARENTS,...;CABLES,... with a number for "
               "each of at most 24 levels, such as 2;4,4;1,2;1,2";
    cluster->route = route_fat_tree;
    *extent = (struct extent){.hosts = 1};
    for (int i = 0; i < tree->height; i++)
        extent->hosts *= tree->level[i].children;

    double nodes = extent->hosts;
    uint32_t width = 1;
    for (int i = 0; i <= tree->height && extent->cables <= MOST_LINKS; i++) {
        struct tree_level *level = &tree->level[i];
        level->first_node = (uint32_t)extent->nodes;
        level->first_cable = (uint32_t)extent->cables;
        level->width = width;
        extent->nodes += nodes;
        if (i == tree->height)
            break;
        extent->cables += nodes * level->parents * level->cables;
        nodes = nodes / level->children * level->parents;
        width *= level->parents;
    }
    return NULL;
}
