/* How a platform is held. Private to this folder. */
#ifndef ORRERY_PLATFORM_STRUCTURE_H
#define ORRERY_PLATFORM_STRUCTURE_H

#include "base/map.h"
#include "platform/cluster.h"
#include "platform/names.h"

enum {
    LOOPBACK_LINK = 0,      /* the implicit one, which all hosts share */
    FIRST_ROUTER = 1 << 30, /* in `names`, a router's node; a host's node is its number */
};

/* A host, router or zone, as the zone that directly holds it numbers it. */
struct point {
    const struct zone *zone;
    uint32_t index;
};

struct zone {
    uint32_t number; /* among all zones */
    int depth;
    struct point place;      /* in its parent; the root has none */
    uint32_t point_count;    /* of a Full zone */
    struct cluster *cluster; /* NULL for a Full zone */
};

/* One <host>, or the hosts of one <cluster>. */
struct host_group {
    uint32_t first_host;
    struct point first_point;
    size_t first_run, run_count; /* in `names` */
    const struct host_spec *spec;
};

struct route_key {
    uint32_t zone, source, destination;
};

struct declared_route {
    struct point exit, entrance; /* the gateways, for a route between zones */
    long line;
    size_t count;
    struct hop hops[];
};

struct platform {
    uint32_t host_count, link_count;
    struct host_group *groups; /* by first host */
    size_t group_count, group_capacity;
    struct names names;
    struct map routes; /* from struct route_key to struct declared_route */
    struct link_spec loopback;
    void **blocks; /* all else that it owns */
    size_t block_count, block_capacity;
};

/* Makes `block` the platform's to free. */
void *platform_adopt(struct platform *platform, void *block);
struct point platform_point_of(const struct platform *platform, uint32_t host);

static inline bool is_same_point(struct point a, struct point b)
{
    return a.zone == b.zone && a.index == b.index;
}

#endif
