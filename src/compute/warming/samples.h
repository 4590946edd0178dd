/*
 * A sample stands for many runs of its block, and too few run for a trial. So each is fetched,
 * unless two that went without have shown that to be useless.
 */
#ifndef ORRERY_COMPUTE_WARMING_SAMPLES_H
#define ORRERY_COMPUTE_WARMING_SAMPLES_H

#include <stdbool.h>
#include <stdint.h>

bool samples_want_fetch(uint64_t place);

void samples_note_fetch(uint64_t place, double seconds);

/* At the end of one. Returns the seconds to charge. */
double samples_conclude(uint64_t place, double seconds);

#endif
