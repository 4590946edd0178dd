/* orrery platform route */
#include "commands/orrery/platform/actions.h"

#include "base/message.h"
#include "commands/orrery/platform/wording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t host_named(const struct platform *platform, const char *name)
{
    uint32_t host = 0;

    if (!platform_find_host(platform, name, &host))
        die("%s has no host '%s'; its first is '%s'", platform->path, name,
            name_of_host(platform, 0).text);
    return host;
}

static const char *sharing_of(const struct platform *platform, const struct hop *hop)
{
    if (hop->spec->is_fatpipe)
        return "FATPIPE";
    return link_group_of(platform, hop->link)->is_split ? "SPLITDUPLEX" : "SHARED";
}

void show_route(const struct platform *platform, const char *source, const char *destination)
{
    uint32_t from = host_named(platform, source);
    uint32_t to = host_named(platform, destination);
    struct route route = {0};
    double bandwidth = INFINITY;
    double width = 0;

    if (platform->foreign.feature)
        die_at(platform->path, platform->foreign.line, "only SimGrid's engine can route %s",
               platform->foreign.feature);
    if (!platform_route(platform, from, to, &route))
        die("%s has no route from %s to %s", platform->path, source, destination);

    printf("From %s to %s: %s\n", source, destination, of_count(route.count, "link").text);
    for (size_t i = 0; i < route.count; i++)
        width = fmax(width, (double)strlen(name_of_link(platform, route.hops[i].link).text));
    for (const struct hop *hop = route.hops; hop < route.hops + route.count; hop++) {
        printf("  %-*s  %11s  %10s  %s\n", (int)width, name_of_link(platform, hop->link).text,
               of_bandwidth(hop->spec->bandwidth).text, of_time(hop->spec->latency).text,
               sharing_of(platform, hop));
        bandwidth = fmin(bandwidth, hop->spec->bandwidth);
    }
    if (route.distance > 0)
        printf("  and %s for the distance between their coordinates\n",
               of_time(route.distance).text);
    printf("Latency:   %s\n", of_time(route_latency(&route)).text);
    printf("Bandwidth: %s\n", route.count ? of_bytes_and_bits(bandwidth).text : "no limit");
    free(route.hops);
}
