#include "platform/placement/placement.h"

#include "base/message.h"
#include "platform/placement/dealer.h"
#include "platform/read/shipped.h"
#include "platform/routing/cluster.h"
#include "platform/structure.h"

#include <stdlib.h>

#define DEFAULT_MACHINE "default"

/* The default machine is one flat cluster. */
static struct platform *load_default_machine(void)
{
    char *path = shipped_path(DEFAULT_MACHINE);
    struct platform *platform = platform_load(path);
    struct cluster *cluster = platform_point_of(platform, 0).zone->cluster;

    if (cluster && settings.default_bandwidth >= 0)
        cluster->cables.spec.bandwidth = settings.default_bandwidth;
    if (cluster && settings.default_latency >= 0)
        cluster->cables.spec.latency = settings.default_latency;
    free(path);
    return platform;
}

static struct platform *load_chosen_platform(void)
{
    char *path = shipped_resolve(settings.platform);
    struct platform *platform = platform_load(path);

    if (settings.default_bandwidth >= 0 || settings.default_latency >= 0)
        warn("-bandwidth and -latency have no effect with -platform");
    free(path);
    return platform;
}

/* What depends on the final settings. */
static void finish_platform(struct platform *platform)
{
    if (platform->foreign.feature && !settings.uses_simgrid)
        die_at(platform->path, platform->foreign.line,
               "%s needs SimGrid's network engine: add --cfg=network/engine:simgrid",
               platform->foreign.feature);
    if (settings.scaled_link && settings.uses_simgrid)
        die("orrery/scaled-link does not work with SimGrid's network engine");
    if (settings.scaled_link)
        platform_scale_link(platform, settings.scaled_link, settings.link_scale);
}

static size_t count_slots(struct dealer *dealer)
{
    uint64_t slots = dealer_slot_count(dealer);

    if (slots > MOST_RANKS)
        die("a rank for each slot is more than the limit of %d ranks: give -np", MOST_RANKS);
    return slots;
}

static void show_mapping(const struct placement *placement)
{
    char name[LONGEST_HOST_NAME + 1];

    for (size_t rank = 0; rank < placement->rank_count; rank++) {
        platform_host_name(placement->platform, placement->hosts[rank], name, sizeof name);
        say("[rank %zu] -> %s", rank, name);
    }
}

static void warn_of_oversubscription(const struct placement *placement)
{
    const struct platform *platform = placement->platform;
    uint32_t *ranks = allocate_zeroed(platform_host_count(platform), sizeof *ranks);
    uint32_t crowded = 0;
    uint32_t example = 0;

    for (size_t rank = 0; rank < placement->rank_count; rank++) {
        uint32_t host = placement->hosts[rank];
        if (ranks[host]++ == (uint32_t)platform_host(platform, host)->cores && crowded++ == 0)
            example = host;
    }
    if (crowded > 0) {
        char name[LONGEST_HOST_NAME + 1];
        int cores = platform_host(platform, example)->cores;
        platform_host_name(platform, example, name, sizeof name);
        warn("%u %s oversubscribed, with more ranks than cores: %s has %u ranks on %d core%s",
             crowded, crowded == 1 ? "host is" : "hosts are", name, ranks[example], cores,
             cores == 1 ? "" : "s");
    }
    free(ranks);
}

struct placement placement_from_settings(void)
{
    bool is_default = !settings.platform || strcmp(settings.platform, DEFAULT_MACHINE) == 0;
    struct platform *platform = is_default ? load_default_machine() : load_chosen_platform();
    struct placement placement = {.platform = platform, .rank_count = settings.rank_count};

    settings_finish();
    finish_platform(platform);
    if (settings.ranks_per_host > 0 && settings.mapping == MAP_BY_ENTRY)
        settings.mapping = MAP_BY_CORE;
    if (settings.hostfile)
        placement.dealer =
            dealer_of_list(platform, settings.mapping, hostfile_read(settings.hostfile, platform));
    else
        placement.dealer = dealer_of_platform(platform, settings.mapping, !is_default);
    if (placement.rank_count == 0 && is_default && !settings.hostfile)
        placement.rank_count = settings.ranks_per_host > 0 ? settings.ranks_per_host : 1;
    if (placement.rank_count == 0)
        placement.rank_count = count_slots(placement.dealer);

    placement.hosts = allocate(placement.rank_count, sizeof *placement.hosts);
    for (size_t rank = 0; rank < placement.rank_count; rank++)
        placement.hosts[rank] = placement_next_host(&placement);
    if (settings.show_mapping)
        show_mapping(&placement);
    warn_of_oversubscription(&placement);
    return placement;
}

uint32_t placement_next_host(struct placement *placement)
{
    return dealer_next(placement->dealer);
}

void placement_destroy(struct placement *placement)
{
    dealer_destroy(placement->dealer);
    free(placement->hosts);
    platform_destroy((struct platform *)placement->platform);
}
