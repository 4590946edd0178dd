#include "commands/orrery/sensitivity/changes.h"

#include "base/memory.h"
#include "base/message.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A link or a region that takes a smaller share of the run is not worth a replay. */
static const double LEAST_SHARE = 0.001;

static const double NOTABLE_IMBALANCE = 1.2;

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static struct change *add(struct changes *changes, const char *kind, char *words)
{
    changes->items =
        make_room(changes->items, changes->count, &changes->capacity, sizeof *changes->items);

    struct change *change = &changes->items[changes->count];
    *change = (struct change){.kind = kind, .number = changes->count++, .seconds = NAN};
    change->words = words;
    return change;
}

static void set_number(struct change *change, const char *name, double value)
{
    command_add(&change->settings, format_text("%s=%.17g", name, value));
}

static char *words_for_more(double factor, const char *what)
{
    return factor == 2 ? format_text("twice the %s", what)
                       : format_text("%g times the %s", factor, what);
}

/* On top of any scale that the run had. */
static void add_resources(struct changes *changes, const json_t *scales, double factor)
{
    char *less_latency = factor == 2 ? duplicate_text("half the latency")
                                     : format_text("1/%g of the latency", factor);

    set_number(add(changes, "speed", words_for_more(factor, "CPU speed")), "ORRERY_SPEED_SCALE",
               number_of(scales, "speed") * factor);
    set_number(add(changes, "bandwidth", words_for_more(factor, "bandwidth")),
               "ORRERY_BANDWIDTH_SCALE", number_of(scales, "bandwidth") * factor);
    set_number(add(changes, "latency", less_latency), "ORRERY_LATENCY_SCALE",
               number_of(scales, "latency") / factor);
}

/* A link or a region. */
struct candidate {
    const json_t *item;
    double weight;
    size_t position;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Returns an array that ends with a NULL item, to free. */
static struct candidate *heaviest(const json_t *list, double (*weigh)(const json_t *item),
                                  double least_weight)
{
    struct candidate *candidates = allocate_zeroed(json_array_size(list) + 1, sizeof *candidates);
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (weigh(item) > least_weight)
            candidates[count++] = (struct candidate){item, weigh(item), i};
    }
    qsort(candidates, count, sizeof *candidates, heaviest_first);
    return candidates;
}

/* The two directions of a duplex link are one thing to buy. */
static char *cable_of(const json_t *link)
{
    char *name = duplicate_text(text_of(link, "name"));
    char *side = strrchr(name, '_');

    if (side && (strcmp(side, "_UP") == 0 || strcmp(side, "_DOWN") == 0))
        *side = '\0';
    return name;
}

static bool has_link(const struct changes *changes, const char *name)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if (strcmp(change->kind, "link") == 0 && strcmp(change->subject, name) == 0)
            return true;
    }
    return false;
}

static double link_weight(const json_t *link)
{
    bool is_loopback = json_is_true(json_object_get(link, "is_loopback"));

    return is_loopback ? 0 : number_of(link, "on_critical_path");
}

static void add_links(struct changes *changes, const struct candidate *links,
                      const struct wishes *wishes)
{
    for (size_t added = 0; links->item && added < wishes->most_links; links++) {
        char *name = cable_of(links->item);
        if (has_link(changes, name)) {
            free(name);
            continue;
        }
        struct change *change =
            add(changes, "link",
                wishes->factor == 2
                    ? format_text("making the link %s twice as fast", name)
                    : format_text("making the link %s %g times as fast", name, wishes->factor));
        change->subject = name;
        command_add(&change->settings, format_text("ORRERY_SCALED_LINK=%s", name));
        set_number(change, "ORRERY_LINK_SCALE", wishes->factor);
        added++;
    }
}

/* The critical path may pass through other ranks' share of it, or miss it narrowly. */
static double region_weight(const json_t *region)
{
    return fmax(number_of(region, "on_critical_path"),
                number_of(json_object_get(region, "seconds"), "average"));
}

static char *regions_setting(const json_t *ids)
{
    char *setting = duplicate_text("ORRERY_SCALED_REGIONS=");

    for (size_t i = 0; i < json_array_size(ids); i++) {
        char *longer = format_text("%s%s%lld", setting, i > 0 ? "+" : "",
                                   (long long)json_integer_value(json_array_get(ids, i)));
        free(setting);
        setting = longer;
    }
    return setting;
}

static void add_region(struct changes *changes, const json_t *region, double factor)
{
    const char *place = text_of(region, "place");
    const json_t *seconds = json_object_get(region, "seconds");
    double imbalance = number_of(seconds, "maximum") / number_of(seconds, "average");
    struct change *change =
        add(changes, "region",
            factor == 2 ? format_text("halving %s", place)
                        : format_text("making %s %g times as fast", place, factor));

    change->subject = duplicate_text(place);
    command_add(&change->settings, regions_setting(json_object_get(region, "trace_ids")));
    set_number(change, "ORRERY_REGION_SCALE", factor);
    if (imbalance >= NOTABLE_IMBALANCE)
        change->remark = format_text("rank %.0f spends %.1f times the average there",
                                     number_of(seconds, "rank_of_maximum"), imbalance);
}

struct changes changes_choose(const json_t *report, const struct wishes *wishes)
{
    const json_t *scales = json_object_get(report, "scales");
    double least = LEAST_SHARE * number_of(report, "simulated_seconds");
    struct candidate *links = heaviest(json_object_get(report, "links"), link_weight, least);
    struct candidate *regions = heaviest(json_object_get(report, "regions"), region_weight, least);
    struct changes changes = {0};

    add(&changes, "none", duplicate_text("changing nothing"));
    add_resources(&changes, scales, wishes->factor);
    if (number_of(scales, "link") == 1)
        add_links(&changes, links, wishes);
    else if (wishes->most_links > 0)
        warn("no single link is tried, as the run has its own orrery/scaled-link");
    for (size_t i = 0; regions[i].item && i < wishes->most_regions; i++)
        add_region(&changes, regions[i].item, wishes->factor);
    free(links);
    free(regions);
    return changes;
}

static int fastest_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    double a_seconds = isnan(a->seconds) ? INFINITY : a->seconds;
    double b_seconds = isnan(b->seconds) ? INFINITY : b->seconds;

    if (a_seconds != b_seconds)
        return a_seconds < b_seconds ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

void changes_rank(struct changes *changes)
{
    qsort(changes->items + 1, changes->count - 1, sizeof *changes->items, fastest_first);
}

void changes_destroy(struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct change *change = &changes->items[i];
        command_free_words(&change->settings);
        free(change->subject);
        free(change->words);
        free(change->remark);
    }
    free(changes->items);
}
