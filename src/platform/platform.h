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
    LONGEST_HOST_NAME = 255
};

struct platform;

struct disk_spec {
    double read_bandwidth, write_bandwidth; /* B/s */
};

/* Shared by the hosts of one cluster. */
struct host_spec {
    double speed; /* flop/s of one core */
    int cores;
    /* From the host's properties. NULL leaves it to the settings. */
    const struct piecewise *send_overhead, *isend_overhead, *receive_overhead;
    const struct disk_spec *disk; /* the host's first, or NULL */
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
};

/* Reads a platform file and hands its <config> to the settings. Stops the job at a bad file. */
struct platform *platform_load(const char *path);
void platform_destroy(struct platform *platform);

uint32_t platform_host_count(const struct platform *platform);
uint32_t platform_link_count(const struct platform *platform);
const struct host_spec *platform_host(const struct platform *platform, uint32_t host);
void platform_host_name(const struct platform *platform, uint32_t host, char *name, size_t size);
bool platform_find_host(const struct platform *platform, const char *name, uint32_t *host);

/* Replaces `route` with the links from one host to another. False if the platform has none. */
bool platform_route(const struct platform *platform, uint32_t source, uint32_t destination,
                    struct route *route);

#endif
