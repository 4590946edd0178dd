/* orrery platform check: the summary. */
#include "commands/orrery/platform/actions.h"

#include "commands/orrery/platform/wording.h"
#include "platform/routing/cluster.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_ZONES_LISTED = 40
};

struct range {
    double least, most;
};

static const struct range empty_range = {INFINITY, -INFINITY};

static void widen(struct range *range, double value)
{
    range->least = fmin(range->least, value);
    range->most = fmax(range->most, value);
}

static void print_range(const char *title, struct range range, struct phrase (*words)(double))
{
    if (range.least == range.most)
        printf("  %-11s %s\n", title, words(range.least).text);
    else if (range.least < range.most)
        printf("  %-11s %s to %s\n", title, words(range.least).text, words(range.most).text);
}

static void summarise_hosts(const struct platform *platform)
{
    struct range speeds = empty_range;
    uint64_t cores = 0;
    double total_speed = 0;

    for (size_t i = 0; i < platform->group_count; i++) {
        const struct host_group *group = &platform->groups[i];
        uint64_t hosts = group_last_host(platform, i) - group->first_host + 1;
        uint64_t own = hosts * (uint64_t)group->spec->cores;

        cores += own;
        total_speed += (double)own * group->spec->speed;
        widen(&speeds, group->spec->speed);
    }
    printf("%s: %s, %s, %s in all\n", platform->path, of_count(platform->host_count, "host").text,
           of_count(cores, "core").text, of_speed(total_speed).text);
    print_range("Core speed", speeds, of_speed);
}

static void summarise_links(const struct platform *platform)
{
    struct range bandwidths = empty_range;
    struct range latencies = empty_range;
    uint64_t count = 0;

    for (size_t i = 0; i < platform->link_group_count; i++) {
        const struct link_group *group = &platform->link_groups[i];

        if (group->first == LOOPBACK_LINK || group->naming == NAMED_LOOPBACK ||
            group->naming == NAMED_LIMITER)
            continue;
        count += group->count;
        widen(&bandwidths, group->spec->bandwidth);
        widen(&latencies, group->spec->latency);
    }
    printf("  %-11s %s\n", "Network", of_count(count, "link").text);
    print_range("Bandwidth", bandwidths, of_bytes_and_bits);
    print_range("Latency", latencies, of_time);
}

static void list_zones(const struct platform *platform)
{
    for (size_t i = 1; i < platform->zone_count && i <= MOST_ZONES_LISTED; i++) {
        const struct zone *zone = platform->zones[i];
        uint64_t hosts = zone->cluster ? zone->cluster->host_count : 0;

        for (size_t j = 0; j < zone->member_count && !zone->cluster; j++)
            if (zone->members[j].kind == MEMBER_HOSTS)
                hosts += zone->members[j].count;
        printf("  %-11s %*s%s: %s%s%s\n", i == 1 ? "Zones" : "", 2 * (zone->depth - 1), "",
               zone->name, of_zone_kind(zone).text, hosts ? ", " : "",
               hosts ? of_count(hosts, "host").text : "");
    }
    if (platform->zone_count - 1 > MOST_ZONES_LISTED)
        printf("  %-11s and %zu more\n", "", platform->zone_count - 1 - MOST_ZONES_LISTED);
}

void check_platform(const struct platform *platform)
{
    summarise_hosts(platform);
    summarise_links(platform);
    list_zones(platform);
    if (platform->foreign.feature)
        printf("Line %ld has %s, which needs --cfg=network/engine:simgrid\n",
               platform->foreign.line, platform->foreign.feature);
    fflush(stdout);

    int warnings = warn_of_units(platform->path);
    if (!platform->foreign.feature)
        warnings += warn_of_reach(platform);
    printf("Valid, with %s\n",
           warnings ? of_count((uint64_t)warnings, "warning").text : "no warning");
}
