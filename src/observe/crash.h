/* The report of a rank that crashes. */
#ifndef ORRERY_OBSERVE_CRASH_H
#define ORRERY_OBSERVE_CRASH_H

/* Handles the fatal signals, and gives the calling thread a stack for handlers marked SA_ONSTACK.
 */
void crashes_watch(void);

#endif
