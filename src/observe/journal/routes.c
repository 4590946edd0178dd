#include "observe/journal/routes.h"

#include "base/map.h"
#include "base/memory.h"
#include "model/machine.h"
#include "observe/analysis/links.h"
#include "observe/journal/entries.h"

static struct ON_OWN_LINES {
    uint64_t *key_in_slot; /* the two hosts whose route it has, or 0. NULL if there are no links */
    struct route route;
} told;

void routes_start(void)
{
    if (links_are_modelled())
        told.key_in_slot = reserve_touched(ROUTE_SLOTS, sizeof *told.key_in_slot);
}

static bool uses_links(const struct passage *passage)
{
    if (passage->is_instant || !told.key_in_slot)
        return false;
    return !nodes_are_modelled || passage->from_host != passage->to_host ||
           !node_copies_between(core_at(passage->from->process.index),
                                core_at(passage->to->process.index));
}

static __attribute__((noinline)) bool tell_route(uint32_t slot, uint32_t from, uint32_t to)
{
    if (!platform_route(machine, from, to, &told.route))
        return false;
    DEFER(links_begin_route, {slot, (uint32_t)told.route.count, from == to});
    for (size_t i = 0; i < told.route.count; i++)
        DEFER(links_add_hop, told.route.hops[i]);
    return true;
}

static uint64_t key_of(uint32_t from_host, uint32_t to_host)
{
    return ((uint64_t)from_host << 32 | to_host) + 1;
}

static uint32_t slot_of(uint64_t key)
{
    return (uint32_t)(hash_word(key) % ROUTE_SLOTS);
}

void routes_expect(uint32_t from_host, uint32_t to_host)
{
    if (told.key_in_slot)
        PREFETCH(&told.key_in_slot[slot_of(key_of(from_host, to_host))]);
}

uint32_t routes_tell(const struct passage *passage)
{
    uint64_t key = key_of(passage->from_host, passage->to_host);
    uint32_t slot = slot_of(key);

    if (!uses_links(passage))
        return NO_ROUTE;
    if (told.key_in_slot[slot] != key && !tell_route(slot, passage->from_host, passage->to_host))
        return NO_ROUTE;
    told.key_in_slot[slot] = key;
    return slot;
}
