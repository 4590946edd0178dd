#include "observe/analysis/regions.h"

#include "base/memory.h"
#include "debug/branches.h"
#include "debug/python.h"
#include "observe/analysis/state.h"

#include <stdlib.h>

enum {
    MOST_LEVELS = 128,
    MOST_SAMPLED_REGIONS = 20,
    FEWEST_SAMPLES = 5
};

struct roster regions;

struct region *region_look_up(const struct call_chain *after, const struct call_chain *before)
{
    static struct map region_of_chains;
    const struct call_chain *key[] = {after, before};
    void **slot = map_slot(&region_of_chains, key, sizeof key);

    if (!*slot) {
        struct region *region = analysis_item_create(sizeof *region);

        *region = (struct region){.after = after,
                                  .before = before,
                                  .id = (long)regions.count + 1,
                                  .account = {.kind = PATH_COMPUTING, .region = region}};
        *slot = roster_add(&regions, region);
    }
    return *slot;
}

void region_add_seconds(struct region *region, size_t rank, double seconds)
{
    if (seconds <= 0)
        return;
    if (rank >= region->rank_count) {
        double *longer = allocate_zeroed(analysis.rank_count, sizeof *longer);

        for (size_t i = 0; i < region->rank_count; i++)
            longer[i] = region->seconds_of_rank[i];
        free(region->seconds_of_rank);
        region->seconds_of_rank = longer;
        region->rank_count = analysis.rank_count;
    }
    region->seconds_of_rank[rank] += seconds;
    region->seconds += seconds;
}

void region_add_samples(struct region *region, uintptr_t address, size_t count)
{
    void **slot = word_map_slot(&region->samples, address);

    *slot = (void *)((uintptr_t)*slot + count);
}

/* A chain as the source has it, with the calls that were inlined. main() comes first. */
struct descent {
    size_t count;
    struct {
        const struct place *place;
        uintptr_t address;
    } levels[MOST_LEVELS];
};

static void descend(struct descent *descent, const struct call_chain *chain)
{
    descent->count = 0;
    for (size_t frame = chain ? chain->depth : 0; frame-- > 0;) {
        const struct nest_of_places *nest = places_at(chain->frames[frame]);

        for (size_t i = nest->count; i-- > 0 && descent->count < MOST_LEVELS;) {
            descent->levels[descent->count].place = &nest->places[i];
            descent->levels[descent->count++].address = chain->frames[frame];
        }
    }
}

static const struct place *place_in(const struct descent *descent, size_t level)
{
    return level < descent->count ? descent->levels[level].place : NULL;
}

static bool is_same_place(const struct place *a, const struct place *b)
{
    return strcmp(a->label, b->label) == 0 && strcmp(a->file, b->file) == 0;
}

static bool leads_backwards(const struct place *from, const struct place *to)
{
    if (!from || !to || strcmp(from->file, to->file) != 0)
        return false;
    return from->line > 0 && to->line > 0 ? to->line <= from->line : is_same_place(from, to);
}

static bool may_be_in_loop(uintptr_t call)
{
    return !call || python_locate(call) || call_can_repeat(call, 0);
}

/* A function with no loop went backwards by being called again. */
static void find_loop(struct region *region, const struct descent *descent, size_t level,
                      uintptr_t earlier_call)
{
    size_t loop = level > 0 && !may_be_in_loop(earlier_call) ? level - 1 : level;

    while (loop > 0 && !may_be_in_loop(descent->levels[loop].address))
        loop--;
    if (loop < level)
        region->from = region->to = place_in(descent, loop);
    region->caller = loop > 0 ? place_in(descent, loop - 1) : NULL;
}

static char *label_of(const struct region *region)
{
    const struct place *from = region->from;
    const struct place *to = region->to;

    if (!from && !to)
        return duplicate_text("the code that calls no MPI");
    if (!from || !to)
        return format_text("the code %s %s", from ? "after" : "before", (from ? from : to)->label);
    if (!region->is_loop)
        return format_text("%s to %s", from->label, to->label);
    if (to->line < from->line)
        return format_text("the loop around %s-%d", to->label, from->line);
    return format_text("the loop around %s", to->label);
}

/* Wrappers around MPI calls say little, so the region is named where the two chains part. */
static void name_region(struct region *region)
{
    static struct descent after;
    static struct descent before;
    size_t level = 0;

    descend(&after, region->after);
    descend(&before, region->before);
    while (level + 1 < after.count && level + 1 < before.count &&
           is_same_place(place_in(&after, level), place_in(&before, level)))
        level++;
    region->from = place_in(&after, level);
    region->to = place_in(&before, level);
    region->is_loop = leads_backwards(region->from, region->to);
    if (region->is_loop)
        find_loop(region, &before, level, after.levels[level].address);
    region->label = label_of(region);

    const struct place *either = region->from ? region->from : region->to;
    region->function = either ? either->function : "";
}

/* The samples of one function, and its line that has most. */
struct heat {
    size_t samples, samples_of_line;
    const struct place *line;
};

static void find_hottest(struct region *region)
{
    struct map of_function = {0};
    struct map of_line = {0};
    const struct heat *hottest = NULL;
    size_t total = 0;

    for (size_t i = 0; i < region->samples.capacity; i++) {
        const struct word_entry *entry = &region->samples.entries[i];
        if (!entry->key)
            continue;

        const struct place *place = place_at(entry->key);
        void **slot = map_slot_text(&of_function, place->function);
        void **on_line = map_slot_text(&of_line, place->label);
        struct heat *heat = *slot = *slot ? *slot : allocate_zeroed(1, sizeof *heat);

        total += (size_t)entry->value;
        heat->samples += (size_t)entry->value;
        *on_line = (void *)((uintptr_t)*on_line + (uintptr_t)entry->value);
        if ((size_t)*on_line > heat->samples_of_line || !heat->line)
            *heat = (struct heat){heat->samples, (size_t)*on_line, place};
        if (!hottest || heat->samples > hottest->samples)
            hottest = heat;
    }
    if (hottest && total >= FEWEST_SAMPLES && 2 * hottest->samples > total &&
        *hottest->line->function)
        region->hottest = hottest->line;
    map_destroy(&of_function, free);
    map_destroy(&of_line, NULL);
}

static void merge_region(struct region *kept, struct region *region)
{
    kept->visits += region->visits;
    region->next_copy = kept->next_copy;
    kept->next_copy = region;
    kept->account.on_path += region->account.on_path;
    for (size_t rank = 0; rank < region->rank_count; rank++)
        region_add_seconds(kept, rank, region->seconds_of_rank[rank]);
    for (size_t i = 0; i < region->samples.capacity; i++) {
        const struct word_entry *entry = &region->samples.entries[i];
        if (entry->key)
            region_add_samples(kept, entry->key, (size_t)entry->value);
    }
}

static double region_weight(const void *item)
{
    const struct region *region = item;

    return region->kept == region ? region->seconds : -1;
}

void regions_resolve(void)
{
    struct map firsts = {0};

    for (size_t i = 0; i < regions.count; i++) {
        struct region *region = regions.items[i];

        name_region(region);
        region->kept = first_with(&firsts,
                                  format_text("%s\n%s\n%s", region->label,
                                              region->from ? region->from->file : "",
                                              region->to ? region->to->file : ""),
                                  region);
        if (region->kept != region)
            merge_region(region->kept, region);
    }
    roster_sort(&regions, region_weight);
    regions.count = firsts.count;
    for (size_t i = 0; i < regions.count; i++) {
        struct region *region = regions.items[i];

        region->number = i;
        if (i < MOST_SAMPLED_REGIONS)
            find_hottest(region);
    }
    map_destroy(&firsts, NULL);
}
