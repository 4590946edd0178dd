/*
 * Finds what a rank loses by sharing this machine's caches with the others. In a trial, the lines
 * of one rank's loop are listed. If its own cache would hold them, they are fetched before some of
 * its bursts, off the clock, and those are compared with the rest.
 */
#ifndef ORRERY_COMPUTE_WARMING_WARMING_H
#define ORRERY_COMPUTE_WARMING_WARMING_H

/* Once the first ranks have their cores. */
void warming_start(void);

#endif
