/* The life of a flow. One that meets no other never reaches the solver. */
#include "model/flow.h"

#include "base/memory.h"
#include "base/settings.h"
#include "model/filling.h"

/* Contenders that started at this instant and have no bottleneck yet. */
static struct {
    struct contender **contenders;
    size_t count, capacity;
} newcomers;

static struct event solving;

static void solve(struct event *event);

void link_init(struct link *link, double capacity)
{
    *link = (struct link){.capacity = capacity};
    list_init(&link->bundles);
}

static void solve_later(void)
{
    if (!solving.instant)
        event_schedule_last(&solving, solve);
}

static size_t contender_size(uint32_t seat_count)
{
    return sizeof(struct contender) + seat_count * sizeof(struct seat);
}

static void contend(struct flow *flow, double work)
{
    const struct path *path = flow->path;
    uint32_t seat_count = path->use_count + path->is_capped;
    struct contender *contender = pool_take(contender_size(seat_count));

    *contender = (struct contender){.flow = flow, .seat_count = seat_count, .work_left = work};
    flow->contender = contender;
    if (path->is_capped) {
        contender->cap = pool_take(sizeof *contender->cap);
        link_init(contender->cap, path->solo_rate);
    }
    for (uint32_t i = 0; i < seat_count; i++) {
        struct link_use use = contender_use(contender, i);
        use.link->loner = NULL;
        use.link->contender_count++;
        use.link->demand += use.share * path->weight;
    }
    if (newcomers.count == newcomers.capacity)
        newcomers.contenders = make_room(newcomers.contenders, newcomers.count, &newcomers.capacity,
                                         sizeof *newcomers.contenders);
    newcomers.contenders[newcomers.count++] = contender;
    solve_later();
}

static void end_contender(struct contender *contender)
{
    struct flow *flow = contender->flow;
    const struct path *path = flow->path;

    bottleneck_remove(contender);
    for (uint32_t i = 0; i < path->use_count; i++) {
        struct link *link = path->uses[i].link;
        link->demand -= path->uses[i].share * path->weight;
        if (--link->contender_count == 0)
            link->demand = 0;
    }
    if (contender->cap)
        pool_give(contender->cap, sizeof *contender->cap);
    pool_give(contender, contender_size(contender->seat_count));
    flow->drained(flow);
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
    if (reviews.first)
        solve_later();
}

static void plan_next_end(struct bottleneck *bottleneck)
{
    double progress_left = heap_least_key(&bottleneck->contenders) - bottleneck->progress;
    double date = bottleneck->counted_at + progress_left / bottleneck->level;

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

static void solve(struct event *event)
{
    (void)event;
    for (size_t i = 0; i < newcomers.count; i++)
        join_likely_bottleneck(newcomers.contenders[i]);
    newcomers.count = 0;
    refill_links(plan_next_end);
}

static void mark_links(const struct path *path, struct flow *loner)
{
    for (uint32_t i = 0; i < path->use_count; i++)
        path->uses[i].link->loner = loner;
}

static void on_loner_due(struct event *event)
{
    struct flow *flow = CONTAINER_OF(event, struct flow, event);

    mark_links(flow->path, NULL);
    flow->drained(flow);
}

static void disturb(struct flow *loner)
{
    event_cancel(&loner->event);
    contend(loner, (loner->end_date - engine_now) * loner->path->solo_rate);
}

void flow_start(struct flow *flow, void (*drained)(struct flow *flow))
{
    const struct path *path = flow->path;
    bool is_alone = true;

    flow->drained = drained;
    for (uint32_t i = 0; i < path->use_count; i++) {
        const struct link *link = path->uses[i].link;
        if (UNLIKELY(link->loner))
            disturb(link->loner);
        is_alone &= link->contender_count == 0;
    }
    if (!is_alone) {
        contend(flow, flow->work);
        return;
    }
    mark_links(path, flow);
    flow->end_date = engine_now + flow->work / path->solo_rate;
    event_schedule(&flow->event, flow->end_date, on_loner_due);
}
