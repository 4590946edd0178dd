/* orrery platform check: hosts that lack routes. One host stands for all those of its element. */
#include "commands/orrery/platform/actions.h"

#include "base/message.h"
#include "commands/orrery/platform/wording.h"

#include <stdlib.h>

enum {
    MOST_SHOWN = 10,
    MOST_ROUTES_TRIED = 1 << 20
};

/* What was found of one element's hosts. */
struct standing {
    size_t routes_found, routes_missing;
    uint32_t unreached; /* the first host that it has no route to */
};

/* Tries the routes to and from every `stride`th element. */
static struct standing *survey(const struct platform *platform, size_t stride)
{
    struct standing *standings = allocate_zeroed(platform->group_count, sizeof *standings);
    struct route route = {0};

    for (size_t i = 0; i < platform->group_count; i++) {
        for (size_t j = 0; j < platform->group_count; j++) {
            uint32_t source = platform->groups[i].first_host;
            uint32_t destination = group_last_host(platform, j);

            if (i != j && platform_route(platform, source, destination, &route)) {
                standings[i].routes_found++;
                standings[j].routes_found++;
            } else if (i != j && standings[i].routes_missing++ == 0) {
                standings[i].unreached = destination;
            }
            if (i % stride != 0)
                j += stride - 1;
        }
    }
    free(route.hops);
    return standings;
}

static long line_of_host(const struct platform *platform, uint32_t host)
{
    struct point point = platform_point_of(platform, host);

    return member_at(point.zone->cluster ? point.zone->place : point)->line;
}

static struct phrase hosts_of(const struct platform *platform, size_t group)
{
    uint32_t first = platform->groups[group].first_host;
    uint32_t last = group_last_host(platform, group);

    if (first == last)
        return phrase("host %s", name_of_host(platform, first).text);
    return phrase("hosts %s to %s", name_of_host(platform, first).text,
                  name_of_host(platform, last).text);
}

int warn_of_reach(const struct platform *platform)
{
    size_t count = platform->group_count;
    size_t stride = 1 + count * count / MOST_ROUTES_TRIED;
    struct standing *standings = survey(platform, stride);
    size_t isolated = 0;
    int warnings = 0;

    if (stride > 1)
        say("orrery: note: the routes of one host in %zu were tried", stride);
    for (size_t i = 0; i < count && count > 1; i++)
        isolated += standings[i].routes_found == 0;
    for (size_t i = 0; i < count && count > 1; i++) {
        const struct standing *own = &standings[i];
        long line = line_of_host(platform, platform->groups[i].first_host);

        /* That others cannot reach an isolated host is no news. */
        if ((own->routes_found > 0 && own->routes_missing <= isolated) || ++warnings > MOST_SHOWN)
            continue;
        if (own->routes_found == 0)
            warn("%s:%ld: unreachable: no route joins %s to any other host", platform->path, line,
                 hosts_of(platform, i).text);
        else
            warn("%s:%ld: some hosts are unreachable from %s: there is no route to %s",
                 platform->path, line, hosts_of(platform, i).text,
                 name_of_host(platform, own->unreached).text);
    }
    if (warnings > MOST_SHOWN)
        warn("%s: %d more hosts or clusters lack routes", platform->path, warnings - MOST_SHOWN);
    free(standings);
    return warnings;
}
