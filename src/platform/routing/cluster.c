/* Flat clusters, and what all topologies share. */
#include "platform/routing/cluster.h"

#include "base/units.h"

#include <string.h>

int parse_counts(char *list, uint32_t *counts, int most)
{
    int found = 0;

    for (; list; found++)
        if (found == most || !units_parse_whole(strsep(&list, ","), MOST_HOSTS, &counts[found]) ||
            counts[found] == 0)
            return 0;
    return found;
}

/* A link that is met twice counts once. */
static void route_flat(const struct cluster *cluster, uint32_t source, uint32_t destination,
                       struct route *route)
{
    uint32_t router = cluster->host_count;

    if (source != router) {
        route_add_member(route, &cluster->limiters, source);
        route_add_cable(route, cluster, source, SIDE_UP);
    }
    route_add_member(route, &cluster->backbone, 0);
    if (destination == router)
        return;
    if (destination != source || cluster->is_split)
        route_add_cable(route, cluster, destination, SIDE_DOWN);
    if (destination != source)
        route_add_member(route, &cluster->limiters, destination);
}

const char *flat_shape(struct cluster *cluster, char *parameters, struct extent *extent)
{
    if (*parameters)
        return "a FLAT cluster takes none: is its topology missing?";
    cluster->route = route_flat;
    extent->nodes = extent->cables = extent->hosts;
    return NULL;
}
