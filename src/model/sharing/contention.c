#include "model/sharing/contention.h"

#include "base/memory.h"
#include "model/sharing/filling.h"
#include "settings/settings.h"

enum {
    SHORTEST_RUN = 32
};

/* Contenders that started at this instant and have no bottleneck yet. */
static struct {
    struct contender **contenders;
    size_t count, capacity;
} newcomers;

bool paths_have_ticks;

static struct event solving;

static void solve(struct event *event);

static void solve_later(void)
{
    if (!solving.instant)
        event_schedule_last(&solving, solve);
}

static size_t contender_size(uint32_t seat_count)
{
    return sizeof(struct contender) + seat_count * sizeof(struct seat);
}

void flow_contend(struct flow *flow)
{
    const struct path *path = flow->path;
    uint32_t seat_count = path->use_count + path->is_capped;
    struct contender *contender = pool_take(contender_size(seat_count));

    *contender = (struct contender){
        .flow = flow, .path = path, .seat_count = seat_count, .work_left = flow->work};
    flow->contender = contender;
    if (path->is_capped) {
        contender->cap = pool_take(sizeof *contender->cap);
        link_init(contender->cap, path->solo_rate);
    }
    for (uint32_t i = 0; i < seat_count; i++) {
        struct link_use use = contender_use(contender, i);
        use.link->user = NULL;
        use.link->contender_count++;
        use.link->newcomer_count++;
        use.link->demand += use.share * path->weight;
    }
    if (newcomers.count == newcomers.capacity)
        newcomers.contenders = make_room(newcomers.contenders, newcomers.count, &newcomers.capacity,
                                         sizeof *newcomers.contenders);
    newcomers.contenders[newcomers.count++] = contender;
    solve_later();
}

/* For one that has left its bottleneck. */
static ALWAYS_INLINE void destroy_contender(struct contender *contender)
{
    const struct path *path = contender->path;

    for (uint32_t i = 0; i < path->use_count; i++) {
        struct link *link = path->uses[i].link;
        link->demand -= path->uses[i].share * path->weight;
        if (--link->contender_count > 0)
            continue;
        link->demand = 0;
        if (link->review)
            link_end_review(link);
    }
    if (contender->cap)
        pool_give(contender->cap, sizeof *contender->cap);
    pool_give(contender, contender_size(contender->seat_count));
}

static void end_contender(struct contender *contender)
{
    struct flow *flow = contender->flow;

    bottleneck_remove(contender);
    destroy_contender(contender);
    flow_end(flow);
}

double contender_withdraw(struct contender *contender)
{
    if (!contender->bottleneck)
        solve(&solving);
    /* The review plans it again. */
    event_cancel(&contender->bottleneck->next_end);
    bottleneck_remove(contender);

    double work_left = contender->work_left;
    destroy_contender(contender);
    solve_later();
    return work_left;
}

static void on_bottleneck_due(struct event *event)
{
    struct bottleneck *bottleneck = CONTAINER_OF(event, struct bottleneck, next_end);
    struct heap *contenders = &bottleneck->contenders;

    bottleneck_count_progress(bottleneck);
    double reach = bottleneck->progress + bottleneck->level * settings.time_precision;
    for (bool is_over = false; !is_over;) {
        /* The bottleneck goes with its last flow. */
        bool is_last = contenders->count == 1;
        end_contender(CONTAINER_OF(contenders->entries[0].node, struct contender, in_bottleneck));
        is_over = is_last || heap_least_key(contenders) >= reach;
    }
    if (!list_is_empty(&reviews))
        solve_later();
}

static double on_next_tick(const struct bottleneck *bottleneck, double date)
{
    const struct heap_node *first = bottleneck->contenders.entries[0].node;
    double tick = CONTAINER_OF(first, struct contender, in_bottleneck)->path->tick;

    return tick > 0 ? ceil(date / tick) * tick : date;
}

static void plan_next_end(struct bottleneck *bottleneck)
{
    double progress_left = heap_least_key(&bottleneck->contenders) - bottleneck->progress;
    double date = bottleneck->counted_at + progress_left / bottleneck->level;

    if (UNLIKELY(paths_have_ticks))
        date = on_next_tick(bottleneck, date);
    if (bottleneck->next_end.instant && date == bottleneck->end_date)
        return;
    bottleneck->end_date = date;
    event_cancel(&bottleneck->next_end);
    event_schedule(&bottleneck->next_end, date, on_bottleneck_due);
}

/* Any link would do, as the review moves a flow that is in the wrong place. This one seldom is. */
static void join_likely_bottleneck(struct contender *contender)
{
    struct link *likeliest = contender_use(contender, 0).link;

    for (uint32_t i = 1; i < contender->seat_count; i++) {
        struct link *link = contender_use(contender, i).link;
        if (link->demand * likeliest->capacity > likeliest->demand * link->capacity * (1 + 1e-9))
            likeliest = link;
    }

    struct bottleneck *bottleneck = bottleneck_of(likeliest);
    double even_level = likeliest->capacity / likeliest->demand;
    bottleneck_add(bottleneck, contender, bottleneck->is_rising ? even_level : bottleneck->level);
}

/* The change in how many seats, on the links met so far, belong to newcomers not met yet. */
static long meet(const struct contender *newcomer)
{
    long change = -(long)newcomer->seat_count;

    for (uint32_t i = 0; i < newcomer->seat_count; i++) {
        struct link *link = contender_use(newcomer, i).link;
        change += link->newcomer_count;
        link->newcomer_count = 0;
    }
    return change;
}

/* Each step of the chain from a contender to its links is fetched a few turns before the next. */
static void prefetch_newcomers(size_t index)
{
    struct contender *const *coming = &newcomers.contenders[index];

    if (index + 6 >= newcomers.count)
        return;
    __builtin_prefetch(coming[6]);
    __builtin_prefetch(coming[4]->path);
    __builtin_prefetch(&coming[4]->path->uses[2]);
    for (uint32_t i = 0; i < coming[2]->path->use_count; i++)
        __builtin_prefetch(&coming[2]->path->uses[i].link->bundles);
}

/* A run of newcomers that shares no link with the rest is solved while it is still in the cache. */
static void solve(struct event *event)
{
    long seats_to_come = 0;
    size_t solved = 0;

    (void)event;
    for (size_t i = 0; i < newcomers.count; i++) {
        prefetch_newcomers(i);
        seats_to_come += meet(newcomers.contenders[i]);
        join_likely_bottleneck(newcomers.contenders[i]);
        if (seats_to_come == 0 && i - solved >= SHORTEST_RUN) {
            refill_links(plan_next_end);
            solved = i;
        }
    }
    newcomers.count = 0;
    refill_links(plan_next_end);
}
