/*
 * The simulated machine: hosts, links and routes. Hosts and links are numbered from 0, and a
 * cluster's are computed from their number, never stored one by one.
 */
#ifndef ORRERY_PLATFORM_PLATFORM_H
#define ORRERY_PLATFORM_PLATFORM_H

#include "base/piecewise.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_HOSTS = 1 << 24,
    MOST_LINKS = 1 << 28,
    LONGEST_HOST_NAME = 255,
    LONGEST_LINK_NAME = 319 /* longer ones are cut */
};

struct node_spec;
struct platform;
struct profile;

/* A file that a disk's `content` says it starts with. */
struct listed_file {
    const char *name;
    double bytes;
    long line;
};

/* Of one disk, as only a single host can have any. */
struct disk_spec {
    const char *name;
    double read_bandwidth, write_bandwidth; /* B/s */
    double size;                            /* B; infinite unless it is given */
    const char *list_path;
    const struct listed_file *listed;
    size_t listed_count;
};

/* A disk as a host sees it: its own, or that of `server`. */
struct mount {
    struct mount *next;
    const struct disk_spec *disk;
    const char *point;
    bool is_remote;
    uint32_t server;
};

/* In watts. Under a load, the power rises in a straight line from `least` to `full`. */
struct wattage {
    bool is_given;
    double idle, least, full, off;
};

/* A host in one of its pstates. Shared by the hosts of one cluster. */
struct host_spec {
    double speed; /* flop/s of one core */
    int cores;
    uint32_t pstate_count;
    const struct host_spec *pstates; /* this one is among them */
    struct wattage wattage;
    /* From the host's properties. NULL leaves it to the settings. */
    const struct piecewise *send_overhead, *isend_overhead, *receive_overhead;
    const struct piecewise *copy_overhead; /* of a rank's own block in a collective; NULL is free */
    struct mount *mounts;                  /* by the names of their disks; or NULL */
    const struct node_spec *node;          /* NULL if it has no node/ property */
};

/* Each direction of a SPLITDUPLEX link is a link of its own. */
struct link_spec {
    double bandwidth; /* B/s */
    double latency;   /* s */
    bool is_fatpipe;
};

struct hop {
    uint32_t link;
    const struct link_spec *spec;
};

/* Zero is an empty route. Its array is kept and grown from call to call. */
struct route {
    struct hop *hops;
    size_t count, capacity;
    double distance; /* the latency, in s, that Vivaldi coordinates add; it may need no link */
};

/* What few hosts and links have. A profile is NULL where there is none. */
struct host_traits {
    struct profile *speed, *state;
};

struct link_traits {
    uint32_t link;
    struct link_spec spec; /* that routes give it; the model keeps it in step with the profiles */
    struct profile *bandwidth, *latency, *state;
    struct wattage wattage;
};

/* Reads a platform file and hands its <config> to the settings. Stops the job at a bad file. */
struct platform *platform_load(const char *path);
void platform_destroy(struct platform *platform);

/*
 * Multiplies one link's bandwidth, and divides its latency. A name without _UP or _DOWN stands for
 * both sides. Stops the job if there is no such link.
 */
void platform_scale_link(struct platform *platform, const char *name, double factor);

uint32_t platform_host_count(const struct platform *platform);
uint32_t platform_link_count(const struct platform *platform);
const struct host_spec *platform_host(const struct platform *platform, uint32_t host);
void platform_host_name(const struct platform *platform, uint32_t host, char *name, size_t size);
bool platform_find_host(const struct platform *platform, const char *name, uint32_t *host);
void platform_link_name(const struct platform *platform, uint32_t link, char *name, size_t size);

/* Whether any host has a node/ property. */
bool platform_describes_nodes(const struct platform *platform);

/* Both may return NULL. */
const struct host_traits *platform_host_traits(const struct platform *platform, uint32_t host);
struct link_traits *platform_link_traits(const struct platform *platform, uint32_t link);

/* The links that have a profile, or a wattage that counts. Returns their number. */
size_t platform_watched_links(const struct platform *platform, struct link_traits *const **links);

/* Replaces `route` with the links from one host to another. False if the platform has none. */
bool platform_route(const struct platform *platform, uint32_t source, uint32_t destination,
                    struct route *route);

static inline double route_latency(const struct route *route)
{
    double latency = route->distance;

    for (size_t i = 0; i < route->count; i++)
        latency += route->hops[i].spec->latency;
    return latency;
}

#endif
