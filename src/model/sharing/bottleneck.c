#include "model/sharing/bottleneck.h"

#include "base/map.h"
#include "base/memory.h"

/* A link with more bundles than this finds them in a hash map. */
enum {
    CROWD = 12
};

struct bundle_key {
    const struct bottleneck *bottleneck;
    const struct link *link;
};

struct list reviews = {&reviews, &reviews};

static struct map crowded_bundles;

void link_doubt(struct link *link)
{
    if (link->review) {
        link->review->is_exact = false;
        return;
    }
    link->review = pool_take(sizeof *link->review);
    *link->review = (struct review){.link = link};
    list_append(&reviews, &link->review->in_reviews);
}

void link_end_review(struct link *link)
{
    list_remove(&link->review->in_reviews);
    pool_give(link->review, sizeof *link->review);
    link->review = NULL;
}

struct bottleneck *bottleneck_of(struct link *link)
{
    if (link->bottleneck)
        return link->bottleneck;

    struct bottleneck *bottleneck = pool_take(sizeof *bottleneck);
    bottleneck->level = 0;
    bottleneck->is_rising = true;
    bottleneck->ceiling = INFINITY;
    bottleneck->link = link;
    list_init(&bottleneck->tight);
    list_init(&bottleneck->loose);
    bottleneck->contenders = (struct heap){0};
    bottleneck->progress = 0;
    bottleneck->counted_at = engine_now;
    bottleneck->next_end.instant = NULL;
    link->bottleneck = bottleneck;
    return bottleneck;
}

static void bottleneck_destroy(struct bottleneck *bottleneck)
{
    event_cancel(&bottleneck->next_end);
    heap_destroy(&bottleneck->contenders);
    bottleneck->link->bottleneck = NULL;
    pool_give(bottleneck, sizeof *bottleneck);
}

static struct bundle *find_bundle(const struct bottleneck *bottleneck, struct link *link)
{
    if (UNLIKELY(link->is_crowded)) {
        struct bundle_key key = {bottleneck, link};
        return map_get(&crowded_bundles, &key, sizeof key);
    }
    LIST_EACH (node, &link->bundles) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, on_link);
        if (bundle->bottleneck == bottleneck)
            return bundle;
    }
    return NULL;
}

static void index_bundle(struct bundle *bundle)
{
    struct bundle_key key = {bundle->bottleneck, bundle->link};

    *map_slot(&crowded_bundles, &key, sizeof key) = bundle;
}

/* The bundle is loose, and has reserved nothing. */
static struct bundle *create_bundle(struct bottleneck *bottleneck, struct link *link)
{
    struct bundle *bundle = pool_take(sizeof *bundle);

    bundle->bottleneck = bottleneck;
    bundle->link = link;
    bundle->weight = 0;
    bundle->allowance = 0;
    bundle->is_tight = false;
    list_init(&bundle->seats);
    list_append(&link->bundles, &bundle->on_link);
    list_append(&bottleneck->loose, &bundle->in_bottleneck);
    link->bundle_count++;
    if (link->is_crowded) {
        index_bundle(bundle);
    } else if (link->bundle_count > CROWD) {
        link->is_crowded = true;
        LIST_EACH (node, &link->bundles)
            index_bundle(CONTAINER_OF(node, struct bundle, on_link));
    }
    return bundle;
}

static void destroy_bundle(struct bundle *bundle)
{
    struct link *link = bundle->link;

    if (link->is_crowded) {
        struct bundle_key key = {bundle->bottleneck, link};
        map_remove(&crowded_bundles, &key, sizeof key);
    }
    if (--link->bundle_count == 0) {
        link->is_crowded = false;
        link->reserved = 0;
    }
    list_remove(&bundle->on_link);
    list_remove(&bundle->in_bottleneck);
    pool_give(bundle, sizeof *bundle);
}

void bundle_tighten(struct bundle *bundle)
{
    bundle->is_tight = true;
    list_remove(&bundle->in_bottleneck);
    list_append(&bundle->bottleneck->tight, &bundle->in_bottleneck);
}

void bundle_loosen(struct bundle *bundle, double allowance)
{
    struct bottleneck *bottleneck = bundle->bottleneck;

    if (bundle->is_tight) {
        bundle->is_tight = false;
        list_remove(&bundle->in_bottleneck);
        list_append(&bottleneck->loose, &bundle->in_bottleneck);
    }
    bundle->allowance = allowance;
    bundle->link->reserved += bundle->weight * allowance;
    if (allowance < bottleneck->ceiling)
        bottleneck->ceiling = allowance;
}

/*
 * Gives a loose bundle more weight and a new allowance, or else tightens it. Where others share
 * the link it leaves them half of what is free, so that they seldom force a review either.
 */
static void reserve(struct bundle *bundle, double added_weight, double needed, double wanted)
{
    struct link *link = bundle->link;

    link->reserved -= bundle->weight * bundle->allowance;
    bundle->weight += added_weight;
    if (!link->bottleneck && !link->review) {
        double most = (link->capacity - link->reserved) / bundle->weight;
        if (most >= needed) {
            double fair = (needed + most) / 2;
            double bounded = wanted < needed ? needed : wanted;
            bundle_loosen(bundle, link->bundle_count == 1 ? most : fair < bounded ? fair : bounded);
            return;
        }
    }
    bundle_tighten(bundle);
    link_doubt(link);
}

void bottleneck_raise_ceiling(struct bottleneck *bottleneck, double level)
{
    bottleneck->ceiling = INFINITY;
    LIST_EACH_SAFE (node, &bottleneck->loose) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, in_bottleneck);
        if (bundle->allowance < 2 * level)
            reserve(bundle, 0, level, 4 * level);
        else if (bundle->allowance < bottleneck->ceiling)
            bottleneck->ceiling = bundle->allowance;
    }
}

void bottleneck_add(struct bottleneck *bottleneck, struct contender *contender, double level)
{
    const struct path *path = contender->path;
    double solo_level = path->solo_rate / path->weight;

    bottleneck_count_progress(bottleneck);
    contender->bottleneck = bottleneck;
    heap_set(&bottleneck->contenders, &contender->in_bottleneck,
             bottleneck->progress + contender->work_left / path->weight);

    for (uint32_t i = 0; i < contender->seat_count; i++) {
        struct link_use use = contender_use(contender, i);
        struct bundle *bundle = find_bundle(bottleneck, use.link);
        struct seat *seat = &contender->seats[i];

        if (!bundle)
            bundle = create_bundle(bottleneck, use.link);
        seat->bundle = bundle;
        seat->contender = contender;
        list_append(&bundle->seats, &seat->in_bundle);
        if (bundle->is_tight) {
            bundle->weight += use.share * path->weight;
            link_doubt(use.link);
        } else {
            reserve(bundle, use.share * path->weight, level, solo_level);
        }
    }
}

static void leave_seat(struct seat *seat, double weight)
{
    struct bundle *bundle = seat->bundle;
    struct link *link = bundle->link;
    bool was_tight = bundle->is_tight;

    list_remove(&seat->in_bundle);
    bundle->weight -= weight;
    if (!was_tight)
        link->reserved -= weight * bundle->allowance;
    if (list_is_empty(&bundle->seats))
        destroy_bundle(bundle);
    if (was_tight && link->bundle_count > 0)
        link_doubt(link);
}

void bottleneck_remove(struct contender *contender)
{
    struct bottleneck *bottleneck = contender->bottleneck;
    double weight = contender->path->weight;
    double mark = heap_key_of(&bottleneck->contenders, &contender->in_bottleneck);

    bottleneck_count_progress(bottleneck);
    contender->work_left = (mark - bottleneck->progress) * weight;
    heap_remove(&bottleneck->contenders, &contender->in_bottleneck);
    for (uint32_t i = 0; i < contender->seat_count; i++)
        leave_seat(&contender->seats[i], contender_use(contender, i).share * weight);
    if (bottleneck->contenders.count == 0)
        bottleneck_destroy(bottleneck);
}
