/* Stops a job that does not fit in memory, with advice, before the kernel kills it without any. */
#ifndef ORRERY_RUNTIME_MEMORY_WATCH_H
#define ORRERY_RUNTIME_MEMORY_WATCH_H

#include <stddef.h>

/* Refuses a job whose ranks cannot even start, and watches any other. After crashes_watch(). */
void memory_watch_start(size_t rank_count);

/* Bytes: the machine's memory, or the limit of our control group. */
double memory_watch_total(void);

/* For a simulation's thread that sleeps while workers run, and so gets no tick. */
void memory_watch_look(void);

#endif
