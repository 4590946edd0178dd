/*
 * The state of the sharing solver, for contention.c, bottleneck.c and filling.c alone.
 *
 * Each contending flow belongs to the full link that limits it: its bottleneck. Their rates are
 * all their weight times one level, so one counter of progress serves them all, and a change of
 * level costs nothing per flow. The flows of one bottleneck that cross one link form a bundle.
 *
 * A bundle on a full link is tight: when its level changes, that link must be reviewed. On any
 * other link it is loose: it has reserved an allowance, below which its level is its own affair.
 */
#ifndef ORRERY_MODEL_SHARING_BOTTLENECK_H
#define ORRERY_MODEL_SHARING_BOTTLENECK_H

#include "base/heap.h"
#include "model/sharing/flow.h"

struct bottleneck {
    double level;
    bool is_rising; /* during a review, until its new level is known */
    double ceiling; /* at most the least allowance of its loose bundles */
    struct link *link;
    struct list tight, loose;
    struct heap contenders; /* by the progress at which they end */
    double progress, counted_at;
    double end_date;
    struct event next_end;
};

struct bundle {
    struct list on_link;
    struct bottleneck *bottleneck;
    double weight;
    bool is_tight;
    double allowance;
    struct link *link;
    struct list in_bottleneck;
    struct list seats;
};

/* A contender's place in the bundle of one of its links. */
struct seat {
    struct list in_bundle;
    struct bundle *bundle;
    struct contender *contender;
};

struct contender {
    struct flow *flow;
    const struct path *path;
    struct bottleneck *bottleneck;
    struct heap_node in_bottleneck;
    uint32_t seat_count;
    double work_left; /* while it has no bottleneck */
    struct link *cap; /* a link of its own that stands for its path's cap, or NULL */
    struct seat seats[];
};

static inline struct link_use contender_use(const struct contender *contender, uint32_t seat)
{
    const struct path *path = contender->path;

    return seat < path->use_count ? path->uses[seat] : (struct link_use){contender->cap, 1};
}

static inline void bottleneck_count_progress(struct bottleneck *bottleneck)
{
    bottleneck->progress += bottleneck->level * (engine_now - bottleneck->counted_at);
    bottleneck->counted_at = engine_now;
}

/* A new one is rising, from level 0. */
struct bottleneck *bottleneck_of(struct link *link);

/* Both put in doubt the links that they affect. `level` is the least that the flow will need. */
void bottleneck_add(struct bottleneck *bottleneck, struct contender *contender, double level);
void bottleneck_remove(struct contender *contender);

void bundle_tighten(struct bundle *bundle);

/* For a tight bundle, or one whose reservation has been taken back. */
void bundle_loosen(struct bundle *bundle, double allowance);

/* Raises the ceiling to at least `level`, putting in doubt the links that cannot promise it. */
void bottleneck_raise_ceiling(struct bottleneck *bottleneck, double level);

/* A link whose level is in doubt. */
struct review {
    struct link *link;
    struct list in_reviews;
    struct heap_node in_agenda;
    bool is_examined, is_exact;
    /* The link fills at a level of headroom / slope or, if this is not exact, higher. */
    double headroom, slope;
};

/* In the order in which doubt arose. */
extern struct list reviews;

/* Says that the link's load has changed, or may. */
void link_doubt(struct link *link);
void link_end_review(struct link *link);

#endif
