/* The lines of the program's source, and the sites of its MPI calls. */
#ifndef ORRERY_OBSERVE_ANALYSIS_PLACES_H
#define ORRERY_OBSERVE_ANALYSIS_PLACES_H

#include "base/map.h"
#include "observe/analysis/critical_path.h"
#include "observe/analysis/roster.h"
#include "observe/analysis/tally.h"

/* A line of source. Without debug information, `file` is the object's and `line` is 0. */
struct place {
    const char *label; /* "solver.c:88" */
    const char *function, *file;
    int line;
};

/* The place of an instruction in each function that was inlined there, innermost first. */
struct nest_of_places {
    size_t count;
    struct place places[];
};

/* These read debug information, once the job is over. */
const struct place *place_at(uintptr_t address);
const struct nest_of_places *places_at(uintptr_t address);

struct site {
    const char *name; /* "MPI_Send" */
    uintptr_t address;
    bool polls, initialises, uses_file;
    bool looks; /* it has been seen to only look at a window, as a turn of a loop may */
    struct tally tally;
    struct account in_call, in_network;

    /* Set by sites_resolve(): */
    const struct place *place;
    struct site *kept; /* the one that stands for all the copies that the compiler made */
    size_t number;     /* of a kept one, in `sites` */
    size_t function;   /* of a kept one, in the results' `functions` */
};

enum {
    DEEPEST_CHAIN = 48
};

/* A site, and the calls that led there. */
struct call_chain {
    struct site *site;
    struct region *latest_regions[2]; /* that have led to it */
    size_t depth;
    uintptr_t frames[]; /* the program's own, innermost first */
};

/* Once resolved, only those that are kept, longest first. */
extern struct roster sites;

/* Whether the MPI function only looks, and returns at once. */
bool call_polls(const char *name);

/* Made on first use, by the simulation's thread. Only the analysis may touch it after that. */
struct site *site_at(const char *name, uintptr_t address);

/* Finds the source lines, once the critical path is settled. It needs a large stack. */
void sites_resolve(void);

/* The first item with this key, which is freed. */
void *first_with(struct map *firsts, char *key, void *item);

#endif
