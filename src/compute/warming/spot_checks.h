/*
 * A fetch can cost as much as its burst, and a trial takes several turns, for which samples are too
 * few. Where successive ranks' bursts are alike, two that go without show sooner if it is useless.
 */
#ifndef ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H
#define ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

bool spot_checks_show_no_gain(uint64_t place);

/* Of a burst that was fetched. */
void spot_checks_note_warm(uint64_t place, double seconds);

/* For a burst that would be fetched. If true, it goes without, and is then concluded. */
bool spot_check_begin(uint64_t place);

/* Returns by how much it was longer than the warm ones; 0 if it was like them. */
double spot_check_conclude(uint64_t place, double seconds);

#endif
