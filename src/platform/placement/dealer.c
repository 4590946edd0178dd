#include "platform/placement/dealer.h"

#include "platform/structure.h"

#include <stdlib.h>

struct dealer {
    const struct platform *platform;
    enum mapping mapping;
    struct host_list list;
    size_t full_count;        /* of the list, once it is complete */
    struct name_order *order; /* of the hosts still to list; NULL for the order of declaration */

    size_t next_entry;
    struct host_list unfilled; /* a queue of hosts that have had a rank, with their free slots */
    size_t next_unfilled;
};

static uint32_t usual_slots(const struct dealer *dealer, uint32_t host)
{
    if (settings.ranks_per_host > 0)
        return (uint32_t)settings.ranks_per_host;
    return (uint32_t)platform_host(dealer->platform, host)->cores;
}

/*
 * Leaves one entry for each host. One that is named once, with no count, has a slot per core.
 * -ppn overrules the counts.
 */
static void merge_entries(struct dealer *dealer)
{
    struct host_list *list = &dealer->list;
    uint32_t *places = allocate_zeroed(platform_host_count(dealer->platform), sizeof *places);
    size_t kept = 0;

    for (size_t i = 0; i < list->count; i++) {
        struct host_entry entry = list->entries[i];
        if (places[entry.host] == 0) {
            list->entries[kept++] = entry;
            places[entry.host] = kept;
            continue;
        }
        struct host_entry *first = &list->entries[places[entry.host] - 1];
        if (first->slots <= MOST_RANKS)
            first->slots += entry.slots;
        first->is_counted = true;
    }
    list->count = kept;
    for (size_t i = 0; i < kept; i++)
        if (!list->entries[i].is_counted || settings.ranks_per_host > 0)
            list->entries[i].slots = usual_slots(dealer, list->entries[i].host);
    free(places);
}

struct dealer *dealer_of_list(const struct platform *platform, enum mapping mapping,
                              struct host_list list)
{
    struct dealer dealer = {.platform = platform, .mapping = mapping, .list = list};

    if (mapping != MAP_BY_ENTRY)
        merge_entries(&dealer);
    dealer.full_count = dealer.list.count;
    return duplicate(&dealer, 1, sizeof dealer);
}

struct dealer *dealer_of_platform(const struct platform *platform, enum mapping mapping,
                                  bool sorted_by_name)
{
    struct dealer dealer = {
        .platform = platform,
        .mapping = mapping,
        .full_count = platform->host_count,
        .order = sorted_by_name ? name_order_start(&platform->names, FIRST_ROUTER) : NULL,
    };

    return duplicate(&dealer, 1, sizeof dealer);
}

static struct host_entry entry_at(struct dealer *dealer, size_t position)
{
    while (dealer->list.count <= position) {
        struct host_entry entry = {.host = dealer->list.count, .slots = 1};
        if (dealer->order)
            name_order_next(dealer->order, &entry.host);
        if (dealer->mapping != MAP_BY_ENTRY)
            entry.slots = usual_slots(dealer, entry.host);
        host_list_add(&dealer->list, entry);
    }
    return dealer->list.entries[position];
}

uint64_t dealer_slot_count(struct dealer *dealer)
{
    uint64_t slots = 0;

    for (size_t i = 0; i < dealer->full_count; i++)
        slots += entry_at(dealer, i).slots;
    return slots;
}

static struct host_entry take_entry(struct dealer *dealer)
{
    struct host_list *unfilled = &dealer->unfilled;
    bool all_have_a_rank = dealer->next_entry == dealer->full_count;

    if (unfilled->count > 0 && (all_have_a_rank || dealer->mapping != MAP_BY_NODE)) {
        struct host_entry entry = unfilled->entries[dealer->next_unfilled++];
        if (dealer->next_unfilled == unfilled->count)
            dealer->next_unfilled = unfilled->count = 0;
        return entry;
    }
    if (all_have_a_rank)
        dealer->next_entry = 0;
    return entry_at(dealer, dealer->next_entry++);
}

uint32_t dealer_next(struct dealer *dealer)
{
    struct host_entry entry = take_entry(dealer);

    if (--entry.slots > 0)
        host_list_add(&dealer->unfilled, entry);
    return entry.host;
}

void dealer_destroy(struct dealer *dealer)
{
    name_order_destroy(dealer->order);
    free(dealer->list.entries);
    free(dealer->unfilled.entries);
    free(dealer);
}
