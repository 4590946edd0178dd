/* The report of a rank that crashes. */
#ifndef ORRERY_DEBUG_CRASH_H
#define ORRERY_DEBUG_CRASH_H

/* Handles the fatal signals, and gives the calling thread a stack for handlers marked SA_ONSTACK.
 */
void crashes_watch(void);

#endif
