/* The program's code between two MPI calls. */
#ifndef ORRERY_OBSERVE_ANALYSIS_REGIONS_H
#define ORRERY_OBSERVE_ANALYSIS_REGIONS_H

#include "base/word_map.h"
#include "observe/analysis/places.h"

struct region {
    const struct call_chain *after, *before; /* NULL at the start and at the end of a rank */
    long id;                                 /* from 1, as in a time-independent trace */
    uint64_t visits;
    double seconds;
    double *seconds_of_rank;
    size_t rank_count; /* that it has room for */
    struct account account;
    struct word_map samples; /* how often a timer found it at each address */

    /* Set by regions_resolve(). These lines are in the innermost function that holds both calls. */
    const struct place *from, *to;
    bool is_loop;                /* it goes from the end of one turn to the start of the next */
    const struct place *caller;  /* of that function, as the loop may be there; or NULL */
    const struct place *hottest; /* in the function that has most of its samples; or NULL */
    const char *label, *function;
    struct region *kept, *next_copy;
    size_t number;
};

/* Once resolved, only those that are kept, longest first. */
extern struct roster regions;

/* Made on first use. */
struct region *region_look_up(const struct call_chain *after, const struct call_chain *before);

static inline struct region *region_between(const struct call_chain *after,
                                            struct call_chain *before)
{
    if (!before)
        return region_look_up(after, NULL);

    struct region **latest = before->latest_regions;
    if (latest[0] && latest[0]->after == after)
        return latest[0];
    if (latest[1] && latest[1]->after == after)
        return latest[1];
    latest[1] = latest[0];
    return latest[0] = region_look_up(after, before);
}

void region_add_seconds(struct region *region, size_t rank, double seconds);

void region_add_samples(struct region *region, uintptr_t address, size_t count);

static inline double region_seconds_of(const struct region *region, size_t rank)
{
    return rank < region->rank_count ? region->seconds_of_rank[rank] : 0;
}

/* Whether its label is "a.c:8 to a.c:12", and not one that starts with "the". */
static inline bool region_is_range(const struct region *region)
{
    return region->from && region->to && !region->is_loop;
}

/* As sites_resolve(). */
void regions_resolve(void);

#endif
