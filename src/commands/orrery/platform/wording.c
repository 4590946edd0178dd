#include "commands/orrery/platform/wording.h"

#include "platform/routing/cluster.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct phrase phrase(const char *format, ...)
{
    struct phrase made;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

struct phrase of_count(uint64_t count, const char *noun)
{
    return phrase("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static struct phrase of_large(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t power = 0;

    for (; value >= 999.95 && power + 1 < LENGTH_OF(prefixes); power++)
        value /= 1000;
    return phrase("%.4g %s%s", value, prefixes[power], unit);
}

struct phrase of_bandwidth(double bytes_per_second)
{
    return of_large(bytes_per_second, "B/s");
}

struct phrase of_speed(double flops)
{
    return of_large(flops, "flop/s");
}

struct phrase of_time(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t power = 0;

    for (; seconds > 0 && seconds < 0.9999995 && power + 1 < LENGTH_OF(units); power++)
        seconds *= 1000;
    return phrase("%.6g %s", seconds, units[power]);
}

struct phrase of_bytes_and_bits(double bytes_per_second)
{
    return phrase("%s (%s)", of_bandwidth(bytes_per_second).text,
                  of_large(8 * bytes_per_second, "b/s").text);
}

struct phrase of_link(const struct link_spec *link)
{
    return phrase("%s, %s", of_bandwidth(link->bandwidth).text, of_time(link->latency).text);
}

struct phrase of_cores(const struct host_spec *host)
{
    return phrase("%s of %s", of_count((uint64_t)host->cores, "core").text,
                  of_speed(host->speed).text);
}

static struct phrase of_torus(const struct torus *torus)
{
    struct phrase words = phrase("torus of %" PRIu32, torus->size[0]);

    for (int i = 1; i < torus->dimensions; i++)
        words = phrase("%s x %" PRIu32, words.text, torus->size[i]);
    return words;
}

static struct phrase of_cluster(const struct cluster *cluster)
{
    const struct dragonfly *fly = &cluster->dragonfly;

    switch (cluster->topology) {
    case TOPOLOGY_TORUS:
        return of_torus(&cluster->torus);
    case TOPOLOGY_FAT_TREE:
        return phrase("fat tree of %s", of_count((uint64_t)cluster->fat_tree.height, "level").text);
    case TOPOLOGY_DRAGONFLY:
        return phrase("dragonfly of %s x %" PRIu32 " chassis x %s x %s",
                      of_count(fly->groups, "group").text, fly->chassis,
                      of_count(fly->routers, "router").text, of_count(fly->hosts, "host").text);
    default:
        return phrase("flat cluster%s", is_present(&cluster->backbone) ? " with a backbone" : "");
    }
}

struct phrase of_zone_kind(const struct zone *zone)
{
    static const char *const routings[] = {
        [ROUTING_FULL] = "Full",         [ROUTING_FLOYD] = "Floyd",
        [ROUTING_DIJKSTRA] = "Dijkstra", [ROUTING_CLUSTER] = "Cluster",
        [ROUTING_VIVALDI] = "Vivaldi",   [ROUTING_NONE] = "no",
        [ROUTING_WIFI] = "Wi-Fi",
    };

    return zone->cluster ? of_cluster(zone->cluster)
                         : phrase("%s routing", routings[zone->routing]);
}

struct phrase name_of_host(const struct platform *platform, uint32_t host)
{
    struct phrase name;

    platform_host_name(platform, host, name.text, sizeof name.text);
    return name;
}

struct phrase name_of_link(const struct platform *platform, uint32_t link)
{
    struct phrase name;

    platform_link_name(platform, link, name.text, sizeof name.text);
    return name;
}
