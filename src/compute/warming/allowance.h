/* How much may be fetched where no gain has been shown. Most programs have none to speak of. */
#ifndef ORRERY_COMPUTE_WARMING_ALLOWANCE_H
#define ORRERY_COMPUTE_WARMING_ALLOWANCE_H

#include <stdbool.h>
#include <stddef.h>

void allowance_earn(double seconds_computed);
void allowance_spend(size_t bytes);

/* Whether so many bytes may now be fetched for a burst that is known to gain so many seconds. */
bool allowance_covers(size_t bytes, double gain);

#endif
