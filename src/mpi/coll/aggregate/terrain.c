#include "mpi/coll/aggregate/terrain.h"

#include "model/node/messages.h"
#include "model/node/node.h"
#include "mpi/core/job.h"
#include "mpi/p2p/costs.h"
#include "settings/settings.h"

#include <math.h>
#include <sys/param.h>

enum {
    CARDS_TOLD_APART = 64,
    PROBE_BYTES = 1 << 20
};

static const double CARD_TOLERANCE = 0.01;

static uint32_t host_of(const struct group *group, int rank)
{
    return rank_at(group_process(group, rank))->process.cpu->host;
}

static int greatest_common_divisor(int one, int other)
{
    return other == 0 ? one : greatest_common_divisor(other, one % other);
}

static void measure_runs(struct terrain *terrain)
{
    const struct group *group = terrain->group;
    int changes = 0;

    for (int rank = 1; rank < group->size; rank++) {
        if (host_of(group, rank) != host_of(group, rank - 1)) {
            terrain->run = greatest_common_divisor(rank, terrain->run);
            changes++;
        }
    }
    if (changes == 0)
        terrain->run = group->size;
    terrain->mean_run = group->size / (changes + 1);
    terrain->has_even_runs = changes + 1 == howmany(group->size, terrain->run);
}

static uint32_t host_before(const struct group *group, int rank)
{
    return host_of(group, (rank > 0 ? rank : group->size) - 1);
}

static bool are_alike(struct route_times one, struct route_times other)
{
    return one.latency == other.latency && one.drain == other.drain;
}

static void survey_routes(struct terrain *terrain)
{
    const struct group *group = terrain->group;
    uint32_t first_host = host_of(group, 0);
    struct route_times usual = {0};
    int crossings = 0;

    for (int rank = 0; rank < group->size; rank += terrain->run) {
        uint32_t host = host_of(group, rank);

        if (host == host_before(group, rank))
            continue;

        struct route_times step = network_route_times(host_before(group, rank), host, PROBE_BYTES);
        if (crossings++ == 0)
            usual = step;
        terrain->is_flat &= are_alike(step, usual);
        if (host != first_host)
            terrain->is_flat &=
                are_alike(network_route_times(first_host, host, PROBE_BYTES), usual);
        terrain->mean_latency += (step.latency - terrain->mean_latency) / crossings;
        terrain->least_latency = fmin(terrain->least_latency, step.latency);
        terrain->most_latency = fmax(terrain->most_latency, step.latency);
    }
}

static bool copies_within_host(const struct group *group, int rank)
{
    const struct core *core = nodes_are_modelled ? core_at(group_process(group, rank)) : NULL;

    return core && node_copies_between(core, core);
}

static bool are_loops_private(const struct group *group)
{
    for (int rank = 1; rank < group->size; rank++) {
        uint32_t host = host_of(group, rank);
        bool is_second =
            host == host_before(group, rank) && (rank == 1 || host != host_of(group, rank - 2));

        if (is_second &&
            (copies_within_host(group, rank) || network_routes_meet(host, host, host, host)))
            return false;
    }
    return true;
}

static void survey_sharing(struct terrain *terrain)
{
    const struct group *group = terrain->group;
    uint32_t first = host_of(group, 0);
    int run = terrain->run;

    for (int rank = 0; rank < group->size; rank++)
        terrain->residents += host_of(group, rank) == first;
    terrain->crossings_meet = terrain->residents > run;
    terrain->has_private_loops = are_loops_private(group);
    terrain->loops_by_link =
        run > 1 && !copies_within_host(group, 0) && network_routes_meet(first, first, first, first);
    for (int rank = 0; run < group->size / 2 && rank < group->size; rank += run) {
        uint32_t host = host_of(group, rank);
        uint32_t next = host_of(group, rank + run < group->size ? rank + run : 0);

        terrain->crossings_meet |= network_routes_meet(host_before(group, rank), host, host, next);
    }
}

struct terrain terrain_of(struct group *group)
{
    struct terrain terrain = {.group = group, .is_flat = true, .least_latency = INFINITY};

    terrain.companions = fmax(1, (double)rank_at(group_process(group, 0))->job->size / group->size);
    measure_runs(&terrain);
    survey_routes(&terrain);
    survey_sharing(&terrain);
    for (int rank = 0; nodes_are_modelled && rank < group->size; rank += terrain.run)
        terrain.progress =
            MAX(terrain.progress, core_at(group_process(group, rank))->spec->progress);
    return terrain;
}

static double seconds_within(const struct terrain *terrain, double bytes)
{
    const struct group *group = terrain->group;

    if (terrain->run == 1)
        return 0;
    if (!copies_within_host(group, 0)) {
        struct route_times loop = network_route_times(host_of(group, 0), host_of(group, 0), bytes);
        return loop.wait + loop.drain;
    }

    const struct core *from = core_at(group_process(group, 0));
    const struct core *to = core_at(group_process(group, 1));
    return node_latency(from, to) + node_copy_seconds(from, to, bytes);
}

static double drain_into(const struct group *group, int rank, double bytes)
{
    struct route_times times =
        network_route_times(host_before(group, rank), host_of(group, rank), bytes);

    if (!nodes_are_modelled)
        return times.drain;

    double card = core_at(group_process(group, rank))->spec->card_bandwidth;
    return card > 0 ? fmax(times.link_drain, bytes / (card * settings.bandwidth_scale))
                    : times.link_drain;
}

struct hop_times terrain_hop_times(const struct terrain *terrain, double bytes)
{
    const struct group *group = terrain->group;
    struct transfer_costs costs =
        transfer_costs(rank_at(group_process(group, 0)),
                       rank_at(group_process(group, group->size - 1)), (MPI_Count)bytes);
    struct hop_times times = {.overheads = costs.sender + costs.receiver};

    times.within = times.overheads + seconds_within(terrain, bytes);
    for (int rank = 0; rank < group->size; rank += terrain->run) {
        if (host_of(group, rank) == host_before(group, rank))
            continue;

        double drain = drain_into(group, rank, bytes);
        times.least_drain = times.least_drain > 0 ? fmin(times.least_drain, drain) : drain;
        times.most_drain = fmax(times.most_drain, drain);
    }
    return times;
}

double terrain_latency(const struct terrain *terrain, int from, int to)
{
    uint32_t source = host_of(terrain->group, from);
    uint32_t destination = host_of(terrain->group, to);

    return source == destination ? 0 : network_route_times(source, destination, 0).latency;
}

static int card_number(const struct group *group, int rank)
{
    const struct core *core = core_at(group_process(group, rank));

    return (int)(core->card - core->node->cards) % CARDS_TOLD_APART;
}

bool terrain_suits_squads(const struct terrain *terrain, int squad_size)
{
    const struct group *group = terrain->group;
    int users[CARDS_TOLD_APART] = {0};
    int represented[CARDS_TOLD_APART] = {0};

    if (terrain->run % squad_size != 0)
        return false;
    /* The last host may have fewer ranks, and so is no bottleneck. */
    int ranks = group->size - group->size % terrain->run;
    for (int rank = 0; nodes_are_modelled && rank < ranks; rank++) {
        users[card_number(group, rank)]++;
        represented[card_number(group, squad_leader(rank / squad_size, squad_size, ranks))]++;
    }
    for (int card = 0; card < CARDS_TOLD_APART; card++) {
        if (fabs((double)represented[card] - users[card]) > CARD_TOLERANCE * users[card])
            return false;
    }
    return true;
}
