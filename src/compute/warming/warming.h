/*
 * Ranks share this machine's caches, and each should be charged as with its own. At first, a rank
 * that would fit its cache is fetched before each burst. Trials then find what that gains, or what
 * a larger rank would, and a ratio takes the place of the fetches.
 */
#ifndef ORRERY_COMPUTE_WARMING_WARMING_H
#define ORRERY_COMPUTE_WARMING_WARMING_H

/* Once the first ranks have their cores. */
void warming_start(void);

#endif
