/*
 * The longest chain of dependent work, found as the job runs. Whatever can be waited for carries
 * the chain that led to it, and a wait keeps the later of two. Chains share their beginnings.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_CRITICAL_PATH_H
#define ORRERY_OBSERVE_ANALYSIS_CRITICAL_PATH_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

enum path_kind {
    PATH_COMPUTING,
    PATH_NETWORK,
    PATH_IN_CALL,
    PATH_KINDS
};

/* Something that time on the path is charged to. It must not move. */
struct account {
    double on_path; /* seconds, once the path is settled */
    uint32_t slot;  /* scratch, zero at rest */

    /* Only of a place in the source, which is a region or a site. */
    enum path_kind kind;
    const struct region *region;
    const struct site *site;
};

/* How a stretch of time is spent. Either account may be NULL. */
struct spending {
    struct account *place, *resource;
    int rank;
    unsigned thread : 31;
    bool is_network : 1; /* it then takes no time on the ideal network */
};

/* The end of a chain. Only the functions below look inside. It fills one cache line. */
struct path_step {
    struct path_step *previous; /* or the next free step */
    uint32_t references;        /* 0 in a free step */
    uint32_t charge_count : 31;
    bool has_one_successor : 1; /* and nothing else that refers to it; false at rest */
    double start, end;
    struct spending spending;
    struct charge *charges; /* of a fused step, in the place of the spending's accounts */
};

/* A point in a chain, of which it owns a reference. Zero is the start of the job. */
struct moment {
    double date;
    double ideal_date; /* if messages took no time */
    struct path_step *path;
};

struct path_step *path_step_create(void);
void path_step_release(struct path_step *step);

/* Does nothing for a date that is not later. */
static ALWAYS_INLINE void moment_advance(struct moment *moment, double date,
                                         struct spending spending)
{
    if (date <= moment->date)
        return;

    struct path_step *step = path_step_create();
    *step = (struct path_step){.previous = moment->path,
                               .references = 1,
                               .start = moment->date,
                               .end = date,
                               .spending = spending};
    if (!spending.is_network)
        moment->ideal_date += date - moment->date;
    moment->date = date;
    moment->path = step;
}

static inline void moment_release(struct moment *moment)
{
    if (moment->path)
        path_step_release(moment->path);
    moment->path = NULL;
}

static inline struct moment moment_copy(const struct moment *moment)
{
    if (moment->path)
        moment->path->references++;
    return *moment;
}

static inline void moment_assign(struct moment *moment, const struct moment *other)
{
    struct moment former = *moment;

    *moment = moment_copy(other);
    moment_release(&former);
}

/* `moment` cannot come before `other`. */
static inline void moment_await(struct moment *moment, const struct moment *other)
{
    double ideal_date = MAX(moment->ideal_date, other->ideal_date);

    if (other->date > moment->date)
        moment_assign(moment, other);
    moment->ideal_date = ideal_date;
}

/* Shows how the chain spent its time between two dates. Returns how many steps that took. */
size_t moment_retrace(const struct moment *moment, double start, double end,
                      void (*visit)(void *context, const struct spending *spending, double seconds),
                      void *context);

struct path_segment {
    double start, end;
    int rank; /* of a message, the receiver */
    unsigned thread;
    bool is_network;
};

/* Its segments will then be fused, where no other chain branches off. */
bool critical_path_is_long(const struct moment *end);

/*
 * Charges the chain that leads to `end` to its accounts, exactly. Returns its segments in order,
 * which are coarser if there are very many.
 */
struct path_segment *critical_path_settle(const struct moment *end, size_t *count);

#endif
