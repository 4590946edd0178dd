/* The stacks from which MPI is called. */
#ifndef ORRERY_OBSERVE_JOURNAL_CHAINS_H
#define ORRERY_OBSERVE_JOURNAL_CHAINS_H

#include "observe/analysis/places.h"

void chains_start(void);

/* For the call that the running rank is making. */
struct call_chain *call_chain_here(const char *name, uintptr_t address);

#endif
