/*
 * A link in doubt shares itself out, presuming that the flows which another link limits keep their
 * levels. A flow whose level changes puts in doubt the links that limit others, and those that it
 * overloads. This ends, as the lowest bottleneck depends on no other and the next only on that one.
 */
#include "model/sharing/mesh.h"

#include "base/memory.h"
#include "model/sharing/contention.h"
#include "settings/settings.h"

#include <math.h>

enum {
    /* A long chain of bottlenecks is better left to the general solver, which takes them in order.
     */
    MOST_TURNS = 40
};

/* A strand's place on one of its links. */
struct knot {
    struct list on_link;
    struct strand *strand;
    struct link *link;
    double weight;
};

/* A flow in the mesh. Its event is scheduled only while it is the next of its bottleneck to end. */
struct strand {
    struct link *bottleneck;
    double level;
    double left, counted_at; /* its work over its weight, at that date */
    struct flow *flow;
    uint32_t knot_count;
    struct knot knots[];
};

struct links {
    struct link **items;
    size_t count, capacity;
};

/* In the order in which doubt arose. A link may come again once it has been dealt with. */
static struct links doubted;
static struct event solving;

static void solve(struct event *event);

static inline void append(struct links *links, struct link *link)
{
    if (UNLIKELY(links->count == links->capacity))
        links->items = make_room(links->items, links->count, &links->capacity, sizeof(void *));
    links->items[links->count++] = link;
}

static inline void doubt(struct link *link)
{
    if (link->is_doubted)
        return;
    link->is_doubted = true;
    link->doubt_above = INFINITY;
    append(&doubted, link);
}

static void solve_later(void)
{
    if (!solving.instant && doubted.count > 0)
        event_schedule_last(&solving, solve);
}

static const struct knot *knot_at(const struct list *node)
{
    return CONTAINER_OF(node, struct knot, on_link);
}

static size_t strand_size(uint32_t knot_count)
{
    return sizeof(struct strand) + knot_count * sizeof(struct knot);
}

static void count_progress(struct strand *strand)
{
    strand->left -= strand->level * (engine_now - strand->counted_at);
    strand->counted_at = engine_now;
}

static ALWAYS_INLINE void set_level(struct strand *strand, double level)
{
    const struct knot *end = strand->knots + strand->knot_count;
    double change = level - strand->level;

    count_progress(strand);
    strand->level = level;
    for (const struct knot *knot = strand->knots; knot < end; knot++) {
        struct link *link = knot->link;

        link->load += knot->weight * change;
        if (UNLIKELY(link->load > link->doubt_above))
            doubt(link);
    }
}

void mesh_add(struct flow *flow)
{
    const struct path *path = flow->path;
    struct strand *strand = pool_take(strand_size(path->use_count));
    struct link *likeliest = path->uses[0].link;

    for (uint32_t i = 0; i < path->use_count; i++) {
        struct link *link = path->uses[i].link;
        struct knot *knot = &strand->knots[i];

        knot->strand = strand;
        knot->link = link;
        knot->weight = path->uses[i].share * path->weight;
        list_append(&link->knots, &knot->on_link);
        link->user = NULL;
        link->strand_count++;
        link->demand += knot->weight;
        if (link->demand * likeliest->capacity > likeliest->demand * link->capacity)
            likeliest = link;
    }
    /* Any link would do, as the right one will take the flow over. */
    *strand = (struct strand){.bottleneck = likeliest,
                              .left = flow->work / path->weight,
                              .counted_at = engine_now,
                              .flow = flow,
                              .knot_count = path->use_count};
    flow->strand = strand;
    flow->event.instant = NULL;
    likeliest->limited_count++;
    doubt(likeliest);
    set_level(strand, likeliest->capacity / likeliest->demand);
    solve_later();
}

static ALWAYS_INLINE void destroy_strand(struct strand *strand)
{
    struct knot *end = strand->knots + strand->knot_count;

    strand->bottleneck->limited_count--;
    for (struct knot *knot = strand->knots; knot < end; knot++) {
        struct link *link = knot->link;
        /* Rounding must not outlast the flows. */
        double is_in_use = --link->strand_count > 0;

        list_remove(&knot->on_link);
        link->demand = (link->demand - knot->weight) * is_in_use;
        link->load = (link->load - knot->weight * strand->level) * is_in_use;
        if (link->limited_count > 0)
            doubt(link);
    }
    pool_give(strand, strand_size(strand->knot_count));
    solve_later();
}

void mesh_withdraw(struct flow *flow)
{
    count_progress(flow->strand);
    flow->work = fmax(0, flow->strand->left * flow->path->weight);
    event_cancel(&flow->event);
    destroy_strand(flow->strand);
}

void mesh_unravel(struct link *link, void (*take)(struct flow *flow))
{
    static struct links reached;
    struct flow *loose = NULL; /* a chain of mates */
    struct flow **end = &loose;

    append(&reached, link);
    for (size_t next = 0; next < reached.count; next++) {
        while (reached.items[next]->strand_count > 0) {
            struct flow *flow = knot_at(reached.items[next]->knots.next)->strand->flow;

            for (uint32_t i = 0; i < flow->path->use_count; i++)
                append(&reached, flow->path->uses[i].link);
            mesh_withdraw(flow);
            flow->mate = NULL;
            *end = flow;
            end = &flow->mate;
        }
    }
    reached.count = 0;
    for (; loose; loose = loose->mate)
        take(loose);
}

/* A link's strands, in two groups. It is filled without a branch, so each has a spare place. */
struct sorting {
    struct strand *limited[MOST_STRANDS_ON_A_LINK + 1];
    const struct knot *passing[MOST_STRANDS_ON_A_LINK + 1]; /* which another link limits */
    size_t limited_count, passing_count;
    double limited_weight;
};

static ALWAYS_INLINE void sort_strands(const struct link *link, struct sorting *sorting)
{
    size_t limited = 0;
    size_t passing = 0;
    double weight = 0;

    LIST_EACH (node, &link->knots) {
        const struct knot *knot = knot_at(node);
        bool is_limited = knot->strand->bottleneck == link;

        sorting->limited[limited] = knot->strand;
        sorting->passing[passing] = knot;
        limited += is_limited;
        passing += !is_limited;
        weight += knot->weight * is_limited;
    }
    sorting->limited_count = limited;
    sorting->passing_count = passing;
    sorting->limited_weight = weight;
}

static void take_over(struct link *link, struct sorting *sorting, size_t index)
{
    const struct knot *knot = sorting->passing[index];

    knot->strand->bottleneck->limited_count--;
    knot->strand->bottleneck = link;
    link->limited_count++;
    sorting->passing[index] = sorting->passing[--sorting->passing_count];
    sorting->limited[sorting->limited_count++] = knot->strand;
    sorting->limited_weight += knot->weight;
}

/* The link takes over the highest of the passing strands, for as long as that is above its level.
 */
static double find_level(struct link *link, struct sorting *sorting)
{
    for (;;) {
        double headroom = link->capacity;
        double top = 0;
        size_t highest = 0;

        for (size_t i = 0; i < sorting->passing_count; i++) {
            double level = sorting->passing[i]->strand->level;

            headroom -= sorting->passing[i]->weight * level;
            highest = level > top ? i : highest;
            top = level > top ? level : top;
        }
        if (sorting->limited_count == 0 && headroom >= link->capacity * (1 - LEVEL_TIE))
            return INFINITY;
        if (sorting->passing_count == 0 || top * sorting->limited_weight <= headroom * LEVEL_TIE)
            return headroom / sorting->limited_weight;
        take_over(link, sorting, highest);
    }
}

static void share_out(struct link *link)
{
    struct sorting sorting;

    sort_strands(link, &sorting);

    size_t kept = sorting.limited_count;
    double level = find_level(link, &sorting);
    for (size_t i = 0; i < sorting.limited_count; i++) {
        struct strand *strand = sorting.limited[i];

        if (i >= kept || fabs(strand->level - level) > level * (LEVEL_TIE - 1))
            set_level(strand, level);
    }
}

static void on_due(struct event *event)
{
    struct flow *flow = CONTAINER_OF(event, struct flow, event);

    destroy_strand(flow->strand);
    flow_end(flow);
}

static void plan_end(struct flow *flow, double date)
{
    if (flow->event.instant && date == flow->end_date)
        return;
    flow->end_date = date;
    event_cancel(&flow->event);
    event_schedule(&flow->event, date, on_due);
}

/* Flows that end within the precision of the first end with it. */
static void plan_next_ends(const struct link *link)
{
    struct sorting sorting;
    double ends[MOST_STRANDS_ON_A_LINK];
    double first = INFINITY;

    sort_strands(link, &sorting);
    for (size_t i = 0; i < sorting.limited_count; i++) {
        const struct strand *strand = sorting.limited[i];

        ends[i] = strand->counted_at + strand->left / strand->level;
        first = ends[i] < first ? ends[i] : first;
    }
    for (size_t i = 0; i < sorting.limited_count; i++) {
        struct flow *flow = sorting.limited[i]->flow;

        if (ends[i] <= first + settings.time_precision)
            plan_end(flow, first);
        else if (flow->event.instant)
            event_cancel(&flow->event);
    }
}

static bool is_full(const struct link *link)
{
    return link->limited_count > 0 ||
           (link->strand_count > 0 && link->load > link->capacity * LEVEL_TIE);
}

static void solve(struct event *event)
{
    (void)event;
    for (size_t i = 0; i < doubted.count; i++) {
        struct link *link = doubted.items[i];

        if (UNLIKELY(++link->turns > MOST_TURNS))
            mesh_unravel(link, flow_contend);
        else if (is_full(link))
            share_out(link);
        link->is_doubted = false;
        link->doubt_above = link->limited_count > 0 ? -INFINITY : link->capacity * LEVEL_TIE;
    }
    for (size_t i = 0; i < doubted.count; i++) {
        struct link *link = doubted.items[i];

        if (link->turns > 0 && link->limited_count > 0)
            plan_next_ends(link);
        link->turns = 0;
    }
    doubted.count = 0;
}
