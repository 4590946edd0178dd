/*
 * Most flows meet no other, or only the one that comes the opposite way. Their rates have a closed
 * form. When a third flow arrives they go to the mesh, and when one of its links is crowded, to the
 * general solver.
 */
#include "model/sharing/flow.h"

#include "model/sharing/contention.h"
#include "model/sharing/mesh.h"

#include <math.h>

/* Those that have yet to start included. */
static size_t flow_count;

/* The only flow of all needs no event for its start, and no mark on its links. */
static struct {
    struct flow *flow;
    double start;
} lone;

static void on_due(struct event *event);

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static void mark_links(const struct path *path, struct flow *user)
{
    const struct link_use *end = path->uses + path->use_count;

    for (const struct link_use *use = path->uses; use < end; use++)
        use->link->user = user;
}

static void run_at(struct flow *flow, double rate)
{
    flow->rate = rate;
    flow->end_date = engine_now + flow->work / rate;
    event_schedule(&flow->event, flow->end_date, on_due);
}

static void pause_flow(struct flow *flow)
{
    event_cancel(&flow->event);
    flow->work = (flow->end_date - engine_now) * flow->rate;
}

void flow_end(struct flow *flow)
{
    flow_count--;
    flow->drained(flow);
}

static ALWAYS_INLINE void leave_links(struct flow *flow)
{
    struct flow *mate = flow->mate;

    mark_links(flow->path, NULL);
    if (mate) {
        mate->mate = NULL;
        mark_links(mate->path, mate);
    }
    if (mate && mate->end_date > flow->end_date) {
        pause_flow(mate);
        run_at(mate, mate->path->solo_rate);
    }
}

static void on_due(struct event *event)
{
    struct flow *flow = CONTAINER_OF(event, struct flow, event);

    leave_links(flow);
    flow_end(flow);
}

double flow_withdraw(struct flow *flow)
{
    const struct path *path = flow->path;

    flow_count--;
    if (path->use_count > 0 && path->uses[0].link->strand_count > 0) {
        mesh_withdraw(flow);
        return flow->work;
    }
    if (!flow->event.instant)
        return fmax(0, contender_withdraw(flow->contender));
    pause_flow(flow);
    flow->end_date = engine_now;
    leave_links(flow);
    return flow->work;
}

/* `first` is the one that would stop rising at the lower level if the two shared nothing. */
static void run_couple(struct flow *first, struct flow *second)
{
    const struct path *one = first->path;
    const struct path *other = second->path;
    double level = INFINITY;        /* at which the first common link fills */
    double rest = other->solo_rate; /* for the second, once the first has its solo rate */

    for (uint32_t i = 0; i < one->use_count; i++)
        one->uses[i].link->place_in_path = i;
    for (uint32_t i = 0; i < other->use_count; i++) {
        const struct link *link = other->uses[i].link;
        if (link->place_in_path >= one->use_count || one->uses[link->place_in_path].link != link)
            continue;
        double share = one->uses[link->place_in_path].share;
        double other_share = other->uses[i].share;
        level = lesser(level, link->capacity / (share * one->weight + other_share * other->weight));
        rest = lesser(rest, (link->capacity - share * one->solo_rate) / other_share);
    }

    bool is_shared_level = level * one->weight < one->solo_rate;
    run_at(first, is_shared_level ? level * one->weight : one->solo_rate);
    run_at(second, is_shared_level ? level * other->weight : rest);
}

static void form_couple(struct flow *earlier, struct flow *later)
{
    const struct path *a = earlier->path;
    const struct path *b = later->path;

    pause_flow(earlier);
    earlier->mate = later;
    later->mate = earlier;
    if (a->solo_rate * b->weight <= b->solo_rate * a->weight)
        run_couple(earlier, later);
    else
        run_couple(later, earlier);
}

static bool is_capped(const struct flow *flow)
{
    return flow && flow->path->is_capped;
}

static bool fits_in_mesh(const struct flow *flow)
{
    for (uint32_t i = 0; i < flow->path->use_count; i++) {
        const struct link *link = flow->path->uses[i].link;

        if (link->contender_count > 0 || link->strand_count >= MOST_STRANDS_ON_A_LINK)
            return false;
        if (link->user && (is_capped(link->user) || is_capped(link->user->mate)))
            return false;
    }
    return !is_capped(flow);
}

static void join_others(struct flow *flow)
{
    void (*take)(struct flow * flow) = fits_in_mesh(flow) ? mesh_add : flow_contend;

    for (uint32_t i = 0; i < flow->path->use_count; i++) {
        struct link *link = flow->path->uses[i].link;
        struct flow *user = link->user;

        if (take != mesh_add && link->strand_count > 0)
            mesh_unravel(link, take);
        for (int turn = 0; user && turn < 2; turn++, user = user->mate) {
            pause_flow(user);
            take(user);
        }
    }
    take(flow);
}

static void enter_links(struct flow *flow)
{
    const struct path *path = flow->path;
    struct flow *met = NULL;

    for (uint32_t i = 0; i < path->use_count; i++) {
        const struct link *link = path->uses[i].link;
        bool is_in_solver = link->contender_count + link->strand_count > 0;

        if (!link->user && !is_in_solver)
            continue;
        if (is_in_solver || link->user->mate || (met && met != link->user)) {
            join_others(flow);
            return;
        }
        met = link->user;
    }
    mark_links(path, flow);
    if (met)
        form_couple(met, flow);
    else
        run_at(flow, path->solo_rate);
}

static void on_start(struct event *event)
{
    enter_links(CONTAINER_OF(event, struct flow, event));
}

static void on_lone_due(struct event *event)
{
    lone.flow = NULL;
    flow_end(CONTAINER_OF(event, struct flow, event));
}

static void end_loneliness(void)
{
    struct flow *flow = lone.flow;

    lone.flow = NULL;
    if (lone.start >= engine_now) {
        event_cancel(&flow->event);
        event_schedule(&flow->event, lone.start, on_start);
        return;
    }
    mark_links(flow->path, flow);
    flow->rate = flow->path->solo_rate;
    flow->event.fire = on_due;
}

static void count_in(struct flow *flow, void (*drained)(struct flow *flow))
{
    flow->drained = drained;
    flow->mate = NULL;
    flow_count++;
}

void flow_start(struct flow *flow, void (*drained)(struct flow *flow))
{
    count_in(flow, drained);
    if (UNLIKELY(lone.flow))
        end_loneliness();
    enter_links(flow);
}

static __attribute__((noinline)) void start_in_company_at(struct flow *flow, double date)
{
    if (UNLIKELY(lone.flow))
        end_loneliness();
    event_schedule(&flow->event, date, on_start);
}

void flow_start_at(struct flow *flow, double date, void (*drained)(struct flow *flow))
{
    count_in(flow, drained);
    if (flow_count > 1) {
        start_in_company_at(flow, date);
        return;
    }
    lone.flow = flow;
    lone.start = date;
    flow->end_date = date + flow->work / flow->path->solo_rate;
    event_schedule(&flow->event, flow->end_date, on_lone_due);
}
