#include "observe/analysis/critical_path.h"

#include "base/list.h"
#include "base/memory.h"
#include "engine/engine.h"
#include "process/process.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    STEPS_BEFORE_FUSING = 1 << 13,
    MOST_SEGMENTS = 1 << 14,
    /* A chain is fused into about this many pieces: fewer if there may be many chains. */
    PIECES_IN_ALL = 1 << 19,
    MOST_PIECES = 1 << 11,
    FEWEST_PIECES = 4
};

struct charge {
    struct account *account;
    double seconds;
};

struct path_step {
    struct list in_steps;
    struct path_step *previous;
    uint32_t references, charge_count;
    double start, end;
    struct spending spending;
    struct charge *charges; /* of a fused step, in the place of the spending's accounts */
};

/* Oldest first, so a step comes after all that lead to it. */
static struct list steps = {&steps, &steps};
static size_t step_count, next_fusing = STEPS_BEFORE_FUSING;

/* The charges being summed. An account's slot is its place here, plus one. */
static struct {
    struct charge *items;
    size_t count, capacity;
} sums;

static void add_charge(struct account *account, double seconds)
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

static void add_charges_of(const struct path_step *step)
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

static void destroy(struct path_step *step)
{
    list_remove(&step->in_steps);
    free(step->charges);
    pool_give(step, sizeof *step);
    step_count--;
}

static bool can_absorb(const struct path_step *step, double grain)
{
    const struct path_step *previous = step->previous;

    return previous && previous->references == 1 && step->end - previous->start <= grain;
}

/* The fused step is drawn on the rank of its longest part. */
static void absorb_previous(struct path_step *step, double grain)
{
    double longest = step->end - step->start;

    add_charges_of(step);
    while (can_absorb(step, grain)) {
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

/* This is what bounds the memory, however long the job is. */
static void fuse_short_steps(void)
{
    double pieces = (double)PIECES_IN_ALL / (double)process_count();

    pieces = fmin(fmax(pieces, FEWEST_PIECES), MOST_PIECES);
    for (struct list *node = steps.previous; node != &steps; node = node->previous) {
        struct path_step *step = CONTAINER_OF(node, struct path_step, in_steps);
        double grain = MAX(step->end, engine_now) / pieces;

        if (can_absorb(step, grain))
            absorb_previous(step, grain);
    }
    next_fusing = 2 * step_count + STEPS_BEFORE_FUSING;
}

void moment_advance(struct moment *moment, double date, struct spending spending)
{
    if (date <= moment->date)
        return;

    struct path_step *step = pool_take(sizeof *step);
    *step = (struct path_step){.previous = moment->path,
                               .references = 1,
                               .start = moment->date,
                               .end = date,
                               .spending = spending};
    list_append(&steps, &step->in_steps);
    if (!spending.is_network)
        moment->ideal_date += date - moment->date;
    moment->date = date;
    moment->path = step;
    if (++step_count > next_fusing)
        fuse_short_steps();
}

void moment_release(struct moment *moment)
{
    for (struct path_step *step = moment->path; step && --step->references == 0;) {
        struct path_step *previous = step->previous;

        destroy(step);
        step = previous;
    }
    moment->path = NULL;
}

void moment_assign(struct moment *moment, const struct moment *other)
{
    if (other->path)
        other->path->references++;
    moment_release(moment);
    *moment = *other;
}

void moment_await(struct moment *moment, const struct moment *other)
{
    double ideal_date = MAX(moment->ideal_date, other->ideal_date);

    if (other->date > moment->date)
        moment_assign(moment, other);
    moment->ideal_date = ideal_date;
}

struct moment moment_copy(const struct moment *moment)
{
    if (moment->path)
        moment->path->references++;
    return *moment;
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

struct path_segment *critical_path_settle(const struct moment *end, size_t *count)
{
    if (length_of(end->path) > MOST_SEGMENTS)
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
