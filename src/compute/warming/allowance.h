/* How much may be fetched where no gain has been shown. Most programs have none to speak of. */
#ifndef ORRERY_COMPUTE_WARMING_ALLOWANCE_H
#define ORRERY_COMPUTE_WARMING_ALLOWANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void allowance_earn(double seconds_computed);
void allowance_spend(size_t bytes);

/* Whether so many bytes may now be fetched for a burst at that place. */
bool allowance_covers(uint64_t place, size_t bytes);

#endif
