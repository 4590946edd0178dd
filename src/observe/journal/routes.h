/* Tells the analysis of routes, which only the simulation's thread may ask the platform for. */
#ifndef ORRERY_OBSERVE_JOURNAL_ROUTES_H
#define ORRERY_OBSERVE_JOURNAL_ROUTES_H

#include "mpi/core/news.h"

void routes_start(void);

/* Asks the cache for what a passage will need. */
void routes_expect(uint32_t from_host, uint32_t to_host);

/* The slot in which the analysis will have the passage's route, or NO_ROUTE. */
uint32_t routes_tell(const struct passage *passage);

#endif
