/* The stacks from which MPI is called. */
#ifndef ORRERY_OBSERVE_ANALYSIS_CHAINS_H
#define ORRERY_OBSERVE_ANALYSIS_CHAINS_H

#include "observe/analysis/places.h"

/* A site, and the calls that led there. */
struct call_chain {
    struct site *site;
    struct region *latest_regions[2]; /* that have led to it */
    size_t depth;
    uintptr_t frames[]; /* the program's own, innermost first */
};

void chains_start(void);

/* For the call that the running rank is making. */
struct call_chain *call_chain_here(const char *name, uintptr_t address);

#endif
