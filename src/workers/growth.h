/*
 * Each worker has a heap, and together they grow past what one would need, for many steps. Those
 * page faults are ours, and each would delay all the ranks that wait. So they are taken off the
 * clock.
 */
#ifndef ORRERY_WORKERS_GROWTH_H
#define ORRERY_WORKERS_GROWTH_H

void growth_start(void);

#endif
