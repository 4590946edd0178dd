#include "observe/analysis/critical_path.h"

#include "base/memory.h"
#include "observe/analysis/roster.h"
#include "observe/analysis/state.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    STEPS_PER_SLAB = 256,
    DELAYED_RELEASES = 16,
    /* Fusing waits for this many steps, as it would gain too little. */
    FEWEST_STEPS = 1 << 13,
    STEPS_OF_RANK = 256,
    MOST_UNFUSED = 1 << 17,
    MOST_SEGMENTS = 1 << 14,
    /* A chain is fused into about this many pieces: fewer if many run side by side. */
    PIECES_IN_ALL = 1 << 15,
    MOST_PIECES = 1 << 11,
    FEWEST_PIECES = 4
};

struct charge {
    struct account *account;
    double seconds;
};

/* Steps lie in arrays, where fusing finds them all with no list to keep. */
static struct roster slabs;
static struct path_step *free_steps;
static size_t step_count, next_fusing = FEWEST_STEPS;

static struct fusing {
    double latest_end, seconds; /* of all steps */
    double grain;               /* the longest that a piece may become */
} fusing;

/* A step has mostly left the cache when it is released. It waits here while it is fetched. */
static struct path_step *released[DELAYED_RELEASES];
static size_t release_count;

/* The charges being summed. An account's slot is its place here, plus one. */
static struct {
    struct charge *items;
    size_t count, capacity;
} sums;

static inline void add_charge(struct account *account, double seconds)
{
    if (!account)
        return;
    if (!account->slot) {
        sums.items = make_room(sums.items, sums.count, &sums.capacity, sizeof *sums.items);
        sums.items[sums.count++] = (struct charge){account, 0};
        account->slot = sums.count;
    }
    sums.items[account->slot - 1].seconds += seconds;
}

static inline void add_charges_of(const struct path_step *step)
{
    for (uint32_t i = 0; i < step->charge_count; i++)
        add_charge(step->charges[i].account, step->charges[i].seconds);
    if (!step->charges) {
        add_charge(step->spending.place, step->end - step->start);
        add_charge(step->spending.resource, step->end - step->start);
    }
}

static void clear_sums(void)
{
    while (sums.count > 0)
        sums.items[--sums.count].account->slot = 0;
}

static void make_free(struct path_step *step)
{
    step->references = 0;
    step->previous = free_steps;
    free_steps = step;
}

static COLD void add_slab(void)
{
    struct path_step *slab = roster_add(&slabs, analysis_take(STEPS_PER_SLAB * sizeof *slab));

    for (size_t i = STEPS_PER_SLAB; i-- > 0;)
        make_free(&slab[i]);
}

static inline void destroy(struct path_step *step)
{
    if (UNLIKELY(step->charges))
        free(step->charges);
    make_free(step);
    step_count--;
}

/* Returns the step that must be released in turn, or NULL. */
static inline struct path_step *drop_reference(struct path_step *step)
{
    if (!step || --step->references > 0)
        return NULL;

    struct path_step *previous = step->previous;
    destroy(step);
    return previous;
}

void path_step_release(struct path_step *step)
{
    while (step) {
        struct path_step **place = &released[release_count++ % DELAYED_RELEASES];
        struct path_step *oldest = *place;

        __builtin_prefetch(step, 1);
        *place = step;
        step = drop_reference(oldest);
    }
}

static void finish_releases(void)
{
    for (size_t i = 0; i < DELAYED_RELEASES; i++)
        while (released[i])
            released[i] = drop_reference(released[i]);
}

static bool is_sole_successor(const struct path_step *step)
{
    return step->previous && step->previous->references == 1;
}

static bool can_absorb(const struct path_step *step)
{
    return is_sole_successor(step) && step->end - step->previous->start <= fusing.grain;
}

/* The fused step is drawn on the rank of its longest part. */
static void absorb_previous(struct path_step *step)
{
    double longest = step->end - step->start;

    add_charges_of(step);
    while (can_absorb(step)) {
        struct path_step *previous = step->previous;

        add_charges_of(previous);
        if (previous->end - previous->start > longest) {
            longest = previous->end - previous->start;
            step->spending = previous->spending;
        }
        step->start = previous->start;
        step->previous = previous->previous;
        destroy(previous);
    }
    free(step->charges);
    step->charges = duplicate(sums.items, sums.count, sizeof *sums.items);
    step->charge_count = sums.count;
    clear_sums();
}

static void survey_step(struct path_step *step)
{
    fusing.latest_end = MAX(fusing.latest_end, step->end);
    fusing.seconds += step->end - step->start;
    if (is_sole_successor(step))
        step->previous->has_one_successor = true;
}

/* A run of steps from which no other chain branches off is fused from its end. */
static void fuse_run(struct path_step *step)
{
    if (step->has_one_successor) {
        step->has_one_successor = false;
        return;
    }

    for (; step; step = is_sole_successor(step) ? step->previous : NULL)
        if (can_absorb(step))
            absorb_previous(step);
}

static ALWAYS_INLINE void visit_steps(void (*visit)(struct path_step *step))
{
    for (size_t i = 0; i < slabs.count; i++) {
        struct path_step *slab = slabs.items[i];

        for (struct path_step *step = slab; step < slab + STEPS_PER_SLAB; step++)
            if (step->references > 0)
                visit(step);
    }
}

/* The steps of a chain then lie near each other, and the next free one is in the cache. */
static void sort_free_steps(void)
{
    free_steps = NULL;
    for (size_t i = slabs.count; i-- > 0;) {
        struct path_step *slab = slabs.items[i];

        for (size_t place = STEPS_PER_SLAB; place-- > 0;)
            if (slab[place].references == 0)
                make_free(&slab[place]);
    }
}

/* This is what bounds the memory, however long the job is. */
static void fuse_short_steps(void)
{
    finish_releases();
    fusing = (struct fusing){0};
    visit_steps(survey_step);
    fusing.grain = MIN(MAX(fusing.seconds / PIECES_IN_ALL, fusing.latest_end / MOST_PIECES),
                       fusing.latest_end / FEWEST_PIECES);
    visit_steps(fuse_run);
    sort_free_steps();
}

static size_t steps_worth_fusing(void)
{
    return MIN(MAX(STEPS_OF_RANK * analysis.rank_count, FEWEST_STEPS), (size_t)MOST_UNFUSED);
}

struct path_step *path_step_create(void)
{
    if (UNLIKELY(step_count >= next_fusing)) {
        if (step_count >= steps_worth_fusing())
            fuse_short_steps();
        /* Each fusing looks through all the slabs. */
        next_fusing = MAX(2 * step_count + FEWEST_STEPS, slabs.count * STEPS_PER_SLAB / 2);
    }
    if (UNLIKELY(!free_steps))
        add_slab();

    struct path_step *step = free_steps;
    free_steps = step->previous;
    __builtin_prefetch(free_steps, 1);
    step_count++;
    return step;
}

size_t moment_retrace(const struct moment *moment, double start, double end,
                      void (*visit)(void *context, const struct spending *spending, double seconds),
                      void *context)
{
    size_t count = 0;

    for (const struct path_step *step = moment->path; step && step->end > start;
         step = step->previous) {
        if (step->start < end)
            visit(context, &step->spending, MIN(step->end, end) - MAX(step->start, start));
        count++;
    }
    return count;
}

static size_t length_of(const struct path_step *step)
{
    size_t length = 0;

    for (; step; step = step->previous)
        length++;
    return length;
}

bool critical_path_is_long(const struct moment *end)
{
    return length_of(end->path) > MOST_SEGMENTS;
}

struct path_segment *critical_path_settle(const struct moment *end, size_t *count)
{
    if (critical_path_is_long(end))
        fuse_short_steps();
    *count = length_of(end->path);

    struct path_segment *segments = allocate(*count, sizeof *segments);
    struct path_segment *segment = segments + *count;
    for (const struct path_step *step = end->path; step; step = step->previous) {
        add_charges_of(step);
        *--segment = (struct path_segment){step->start, step->end, step->spending.rank,
                                           step->spending.thread, step->spending.is_network};
    }
    for (size_t i = 0; i < sums.count; i++)
        sums.items[i].account->on_path = sums.items[i].seconds;
    clear_sums();
    return segments;
}
