/*
 * A cluster's links and routes, which are all arithmetic. Hosts are numbered from 0 within the
 * cluster. Nodes are the hosts, then the switches; each node may have a limiter.
 */
#ifndef ORRERY_PLATFORM_ROUTING_CLUSTER_H
#define ORRERY_PLATFORM_ROUTING_CLUSTER_H

#include "base/memory.h"
#include "platform/platform.h"

enum {
    MOST_DIMENSIONS = 24, /* of a torus */
    MOST_LEVELS = 24      /* of a fat tree */
};

enum side {
    SIDE_UP,
    SIDE_DOWN
};

enum topology {
    TOPOLOGY_FLAT,
    TOPOLOGY_TORUS,
    TOPOLOGY_FAT_TREE,
    TOPOLOGY_DRAGONFLY
};

struct torus {
    int dimensions;
    uint32_t size[MOST_DIMENSIONS];
};

struct fat_tree {
    int height;
    /* The nodes of one level, and the cables from them to the next. */
    struct tree_level {
        uint32_t children, parents, cables; /* per switch above, per node, per pair */
        uint32_t first_node, first_cable;
        uint32_t width; /* nodes above any one host */
    } level[MOST_LEVELS + 1];
};

struct dragonfly {
    uint32_t groups, chassis, routers, hosts; /* each per one of the kind before */
    uint32_t first_green, first_black, first_blue;
    struct link_spec green, black, blue;
};

/* The links of one kind. Where a cluster has none, their bandwidth is 0. */
struct link_family {
    struct link_spec spec;
    uint32_t first;
};

struct cluster {
    void (*route)(const struct cluster *cluster, uint32_t source, uint32_t destination,
                  struct route *route);
    enum topology topology;
    uint32_t host_count;
    uint32_t is_split; /* 1 when each side of a cable is a link of its own, or 0 */
    struct link_family cables, limiters, loopbacks, backbone;
    union {
        struct torus torus;
        struct fat_tree fat_tree;
        struct dragonfly dragonfly;
    };
};

/* As doubles, so that the counts of an absurd shape do not overflow before they are refused. */
struct extent {
    double hosts, nodes, cables;
};

/*
 * Each reads `parameters`, which it may change, into a cluster whose cables are described. It
 * returns NULL, or what is wrong. A flat cluster has as many hosts as `extent` comes with, and its
 * router is the host after its last.
 */
const char *flat_shape(struct cluster *cluster, char *parameters, struct extent *extent);
const char *torus_shape(struct cluster *cluster, char *parameters, struct extent *extent);
const char *fat_tree_shape(struct cluster *cluster, char *parameters, struct extent *extent);
const char *dragonfly_shape(struct cluster *cluster, char *parameters, struct extent *extent);

/* The host that a torus's cable leads to from its owner. */
uint32_t torus_far_end(const struct torus *torus, uint32_t cable);

/* Reads "4,4,2" into `counts`. Returns how many there are: 0 for NULL, a fault or too many. */
int parse_counts(char *list, uint32_t *counts, int most);

static inline void route_add(struct route *route, uint32_t link, const struct link_spec *spec)
{
    if (UNLIKELY(route->count == route->capacity))
        route->hops = make_room(route->hops, route->count, &route->capacity, sizeof(struct hop));
    route->hops[route->count++] = (struct hop){link, spec};
}

static inline bool is_present(const struct link_family *family)
{
    return family->spec.bandwidth > 0;
}

static inline void route_add_member(struct route *route, const struct link_family *family,
                                    uint32_t member)
{
    if (is_present(family))
        route_add(route, family->first + member, &family->spec);
}

static inline uint32_t cable_link(const struct cluster *cluster, uint32_t cable, enum side side)
{
    return cluster->cables.first + (cable << cluster->is_split) + (side & cluster->is_split);
}

static inline void route_add_cable(struct route *route, const struct cluster *cluster,
                                   uint32_t cable, enum side side)
{
    route_add(route, cable_link(cluster, cable, side), &cluster->cables.spec);
}

/* Appends to `route`. */
static inline void cluster_route(const struct cluster *cluster, uint32_t source,
                                 uint32_t destination, struct route *route)
{
    if (source == destination && is_present(&cluster->loopbacks))
        route_add_member(route, &cluster->loopbacks, source);
    else
        cluster->route(cluster, source, destination, route);
}

#endif
