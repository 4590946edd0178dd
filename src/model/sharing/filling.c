/*
 * Progressive filling raises one level from zero, and freezes the flows of each link as it fills.
 * We replay that for the links in doubt only, presuming that every other bottleneck freezes where
 * it did before. A link comes into doubt when a tight bundle on it freezes early, or fails to
 * freeze on time. Lower levels never depend on higher ones, so one sweep upwards is exact.
 */
#include "model/sharing/filling.h"

#include "base/memory.h"

/* Reviews, by a lower bound on the level at which something happens to their link. */
static struct heap agenda;

/* The level past which the bundle takes no more from this link. */
static double limit_of(const struct bundle *bundle)
{
    const struct bottleneck *bottleneck = bundle->bottleneck;

    return bottleneck->is_rising || bottleneck->link == bundle->link ? INFINITY : bottleneck->level;
}

static double filling_level(const struct review *review)
{
    return review->slope > 0 ? review->headroom / review->slope : INFINITY;
}

/* The straight piece of the link's load around one level. */
struct piece_ends {
    double low, high;
};

static struct piece_ends take_tangent(struct review *review, double level)
{
    struct piece_ends ends = {0, INFINITY};
    double headroom = review->link->capacity;
    double slope = 0;

    LIST_EACH (node, &review->link->bundles) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, on_link);
        double limit = limit_of(bundle);

        if (!bundle->is_tight)
            bundle_tighten(bundle);
        if (limit < level) {
            headroom -= bundle->weight * limit;
            ends.low = limit > ends.low ? limit : ends.low;
        } else {
            slope += bundle->weight;
            ends.high = limit < ends.high ? limit : ends.high;
        }
    }
    review->headroom = headroom;
    review->slope = slope;
    return ends;
}

/* The load is concave in the level, so after any first step Newton's method climbs to the root. */
static void examine(struct review *review)
{
    struct piece_ends ends = take_tangent(review, INFINITY);
    double capacity = review->link->capacity;
    double level = filling_level(review);

    review->is_examined = true;
    review->is_exact = true;
    if (review->slope == 0 && review->headroom < capacity * (1 - LEVEL_TIE))
        level = 0;
    if (level * LEVEL_TIE >= ends.low)
        return;
    do {
        ends = take_tangent(review, level);
        level = filling_level(review);
    } while (level > ends.high);
}

/* Where the link's bottleneck was expected to freeze or, if it has not, must ask for more. */
static double checkpoint_of(const struct link *link)
{
    const struct bottleneck *bottleneck = link->bottleneck;

    if (!bottleneck)
        return INFINITY;
    return bottleneck->is_rising ? bottleneck->ceiling : bottleneck->level;
}

static double next_level_of(const struct review *review)
{
    double level = filling_level(review);
    double checkpoint = checkpoint_of(review->link);

    return level < checkpoint ? level : checkpoint;
}

static void put_on_agenda(struct review *review)
{
    double level = next_level_of(review);

    if (level < INFINITY)
        heap_set(&agenda, &review->in_agenda, level);
}

static void start_rising(struct bottleneck *bottleneck)
{
    bottleneck->is_rising = true;
    LIST_EACH (node, &bottleneck->tight) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, in_bottleneck);
        struct link *link = bundle->link;

        if (link == bottleneck->link)
            continue;
        link_doubt(link);
        if (link->review->is_examined) {
            link->review->headroom += bundle->weight * bottleneck->level;
            link->review->slope += bundle->weight;
            put_on_agenda(link->review);
        }
    }
}

static void set_level(struct bottleneck *bottleneck, double level)
{
    if (!bottleneck->is_rising && level * LEVEL_TIE >= bottleneck->level)
        return;
    bottleneck_count_progress(bottleneck);
    bottleneck->level = level;
    bottleneck->is_rising = false;
    LIST_EACH (node, &bottleneck->tight)
        link_doubt(CONTAINER_OF(node, struct bundle, in_bottleneck)->link);
}

/* Taking its last flow destroys the bundle. */
static void take_over(struct bottleneck *bottleneck, struct bundle *bundle)
{
    for (bool is_last = false; !is_last;) {
        struct seat *seat = CONTAINER_OF(bundle->seats.next, struct seat, in_bundle);
        struct contender *contender = seat->contender;

        is_last = seat->in_bundle.next == &bundle->seats;
        bottleneck_remove(contender);
        bottleneck_add(bottleneck, contender, bottleneck->level);
    }
}

static void fill(struct link *link, double level)
{
    LIST_EACH_SAFE (node, &link->bundles) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, on_link);

        if (bundle->bottleneck == link->bottleneck || limit_of(bundle) <= level * LEVEL_TIE)
            continue;
        if (!link->bottleneck)
            set_level(bottleneck_of(link), level);
        take_over(link->bottleneck, bundle);
    }
}

/* Deals with the link for as long as it is the lowest on the agenda. */
static void advance(struct review *review)
{
    struct link *link = review->link;

    if (!review->is_exact)
        examine(review);
    if (next_level_of(review) > heap_least_key(&agenda) * LEVEL_TIE) {
        put_on_agenda(review);
        return;
    }

    double level = filling_level(review);
    if (level == INFINITY)
        return;
    if (level <= checkpoint_of(link) * LEVEL_TIE) {
        if (link->bottleneck)
            set_level(link->bottleneck, level);
        fill(link, level);
        return;
    }
    if (link->bottleneck->is_rising)
        bottleneck_raise_ceiling(link->bottleneck, level);
    else
        start_rising(link->bottleneck);
    put_on_agenda(review);
}

/* Shares out the link's slack as allowances, keeping half for newcomers unless it is private. */
static void loosen_all(struct link *link)
{
    double slack = link->capacity;
    double weight = 0;

    LIST_EACH (node, &link->bundles) {
        const struct bundle *bundle = CONTAINER_OF(node, struct bundle, on_link);
        slack -= bundle->weight * bundle->bottleneck->level;
        weight += bundle->weight;
    }
    double margin = slack > 0 ? slack / (link->bundle_count > 1 ? 2 * weight : weight) : 0;
    link->reserved = 0;
    LIST_EACH (node, &link->bundles) {
        struct bundle *bundle = CONTAINER_OF(node, struct bundle, on_link);
        bundle_loosen(bundle, bundle->bottleneck->level + margin);
    }
}

void refill_links(void (*settled)(struct bottleneck *bottleneck))
{
    struct list *examined = &reviews;

    while (examined->next != &reviews || agenda.count > 0) {
        if (examined->next == &reviews) {
            advance(CONTAINER_OF(heap_pop(&agenda), struct review, in_agenda));
            continue;
        }
        examined = examined->next;
        examine(CONTAINER_OF(examined, struct review, in_reviews));
        put_on_agenda(CONTAINER_OF(examined, struct review, in_reviews));
    }

    while (!list_is_empty(&reviews)) {
        struct link *link = CONTAINER_OF(reviews.next, struct review, in_reviews)->link;

        link_end_review(link);
        if (link->bottleneck)
            settled(link->bottleneck);
        else if (link->bundle_count > 0)
            loosen_all(link);
    }
}
