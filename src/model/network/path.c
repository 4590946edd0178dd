#include "model/network/path.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "engine/thread.h"
#include "model/machine.h"
#include "model/tables.h"
#include "settings/settings.h"

#include <math.h>
#include <string.h>

/* The penalty of a route with no latency, when the model has no other term. */
static const double LEAST_PENALTY = 1e-9;

/* A set fills one cache line. */
enum {
    CACHE_SETS = 1 << 12,
    CACHE_WAYS = 4
};

struct cached_path {
    uint64_t hosts;
    struct path *path;
};

static struct sparse_array links;
static struct cached_path (*cache)[CACHE_WAYS];

/* The path being built. */
static struct {
    struct link_use *uses;
    size_t count, capacity;
    double cap;
} draft;

void paths_start(void)
{
    links = sparse_array_create(platform_link_count(machine), sizeof(struct link));
    cache = table_reserve(CACHE_SETS, sizeof *cache);
}

static inline struct link *link_at(uint32_t index)
{
    char **block = &links.blocks[index / SPARSE_BLOCK_ITEMS];

    if (UNLIKELY(!*block))
        *block = table_reserve(SPARSE_BLOCK_ITEMS, sizeof(struct link));
    return sparse_array_at(&links, index);
}

static size_t path_size(size_t use_count)
{
    return sizeof(struct path) + use_count * sizeof(struct link_use);
}

void path_destroy(struct path *path)
{
    pool_give(path, path_size(path->use_count));
}

void path_set_capacity(uint32_t link_without_flows, double bandwidth)
{
    link_set_capacity(link_at(link_without_flows), bandwidth);
}

static ALWAYS_INLINE void add_hop(const struct hop *hop, double share)
{
    if (hop->spec->is_fatpipe) {
        draft.cap = fmin(draft.cap, hop->spec->bandwidth / share);
        return;
    }
    struct link *link = link_at(hop->link);
    if (!link->bundles.next)
        link_init(link, hop->spec->bandwidth);
    if (link->place_in_path < draft.count && draft.uses[link->place_in_path].link == link) {
        draft.uses[link->place_in_path].share += share;
        return;
    }
    if (draft.count == draft.capacity)
        draft.uses = make_room(draft.uses, draft.count, &draft.capacity, sizeof *draft.uses);
    link->place_in_path = draft.count;
    draft.uses[draft.count++] = (struct link_use){link, share};
}

static COLD _Noreturn void refuse_route(uint32_t source, uint32_t destination)
{
    static char from[256];
    static char to[256];

    platform_host_name(machine, source, from, sizeof from);
    platform_host_name(machine, destination, to, sizeof to);
    die("a message must go from host %s to host %s, but the platform has no route for it", from,
        to);
}

static struct path *finish_draft(double latency, double penalty)
{
    struct path *path = pool_take(path_size(draft.count));
    double link_rate = INFINITY;

    for (size_t i = 0; i < draft.count; i++) {
        double rate = draft.uses[i].link->capacity / draft.uses[i].share;
        link_rate = rate < link_rate ? rate : link_rate;
        path->uses[i] = draft.uses[i];
    }
    path->references = 1;
    path->use_count = draft.count;
    path->latency = latency;
    path->tick = 0;
    path->weight = 1 / (penalty > 0 ? penalty : LEAST_PENALTY);
    path->is_capped = draft.cap < link_rate;
    path->solo_rate = path->is_capped ? draft.cap : link_rate;
    return path;
}

struct path *path_build(uint32_t source, uint32_t destination)
{
    static struct route route;
    double seconds_per_byte = 0;

    if (!platform_route(machine, source, destination, &route))
        refuse_route(source, destination);
    double latency = route.distance;
    draft.count = 0;
    draft.cap = INFINITY;
    for (size_t i = 0; i < route.count; i++) {
        latency += route.hops[i].spec->latency;
        seconds_per_byte += 1 / route.hops[i].spec->bandwidth;
        add_hop(&route.hops[i], 1);
    }
    /* As in SimGrid, a Vivaldi route without links takes only its latency. */
    if (route.count > 0 && settings.tcp_gamma > 0 && settings.tcp_gamma < 2 * latency * draft.cap)
        draft.cap = settings.tcp_gamma / (2 * latency);

    uint32_t back_from = destination;
    uint32_t back_to = source;
    if (settings.cross_traffic && platform_route(machine, back_from, back_to, &route)) {
        for (size_t i = 0; i < route.count; i++)
            add_hop(&route.hops[i], CROSS_TRAFFIC_SHARE);
    }
    return finish_draft(latency, latency + settings.weight_s * seconds_per_byte);
}

static void append_link(struct path *path, struct link *link)
{
    path->uses[path->use_count++] = (struct link_use){link, 1};
    if (link->capacity <= path->solo_rate) {
        path->solo_rate = link->capacity;
        path->is_capped = false;
    }
}

struct path *path_extend(struct path *path, struct link *const *more, uint32_t count)
{
    struct path *longer = pool_take(path_size(path->use_count + count));

    memcpy(longer, path, path_size(path->use_count));
    longer->references = 1;
    for (uint32_t i = 0; i < count; i++)
        append_link(longer, more[i]);
    path_release(path);
    return longer;
}

struct path *path_multiply(struct path *path, double count)
{
    struct path *wider = path_extend(path, NULL, 0);

    for (struct link_use *use = wider->uses; use < wider->uses + wider->use_count; use++) {
        use->share *= count;
        if (use->link->capacity / use->share <= wider->solo_rate) {
            wider->solo_rate = use->link->capacity / use->share;
            wider->is_capped = false;
        }
    }
    return wider;
}

/* Its flow will need the links after the latency. */
static struct path *reuse(struct path *path)
{
    path->references++;
    if (UNLIKELY(threads_outgrow_cache)) {
        prefetch_lines(path, 2);
        for (uint32_t i = 0; i < path->use_count; i++)
            __builtin_prefetch(path->uses[i].link);
    }
    return path;
}

static uint64_t pair_of(uint32_t source_host, uint32_t destination_host)
{
    return (uint64_t)source_host << 32 | destination_host;
}

static struct cached_path *set_of(uint64_t hosts)
{
    return cache[hash_word(hosts) % CACHE_SETS];
}

void path_prefetch(uint32_t source_host, uint32_t destination_host)
{
    __builtin_prefetch(set_of(pair_of(source_host, destination_host)));
}

static __attribute__((noinline)) struct path *add_to_cache(uint32_t source_host,
                                                           uint32_t destination_host)
{
    uint64_t hosts = pair_of(source_host, destination_host);
    struct cached_path *set = set_of(hosts);
    struct path *evicted = set[CACHE_WAYS - 1].path;

    __builtin_prefetch(evicted);
    for (int way = CACHE_WAYS - 1; way > 0; way--)
        set[way] = set[way - 1];
    set[0] = (struct cached_path){hosts, path_build(source_host, destination_host)};
    set[0].path->references++;
    if (evicted)
        path_release(evicted);
    return set[0].path;
}

struct path *path_between(uint32_t source_host, uint32_t destination_host)
{
    uint64_t hosts = pair_of(source_host, destination_host);
    const struct cached_path *set = set_of(hosts);

    for (int way = 0; way < CACHE_WAYS; way++) {
        if (LIKELY(set[way].hosts == hosts && set[way].path))
            return reuse(set[way].path);
    }
    return add_to_cache(source_host, destination_host);
}
