/*
 * A fetch can cost more than its burst, and a trial takes several turns, for which samples are too
 * few. Where successive ranks' bursts are alike, a few that go without show sooner what it gains.
 */
#ifndef ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H
#define ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

/* In seconds. 0 unless they have shown one. */
double spot_checks_gain(uint64_t place);

bool spot_checks_show_no_gain(uint64_t place);

/* Of a burst that was fetched. */
void spot_checks_note_warm(uint64_t place, double seconds);

/*
 * For a burst that would be fetched. If true, it goes without, and is then concluded. A rank's
 * first at a place can hide a gain: it may spend its time on new pages, or find what it has just
 * made.
 */
bool spot_check_begin(uint64_t place, bool may_be_first);

/* Returns by how much it was longer than the warm ones; 0 if it was like them. */
double spot_check_conclude(uint64_t place, double seconds, bool may_be_first);

#endif
