/*
 * A virtual machine may give its free pages back to its host. The first touch of one then takes ten
 * times as long, inside a burst. The kernel hands out the pages that were freed last, so while a
 * job grows, as many as its last burst took are touched and freed between bursts.
 */
#ifndef ORRERY_COMPUTE_PACE_BACKING_H
#define ORRERY_COMPUTE_PACE_BACKING_H

#include <stddef.h>

struct page_use {
    long faults;     /* of one thread */
    long peak_bytes; /* of the job */
};

/* One for each kernel thread, and zero at first. */
struct backing {
    struct page_use latest;
    void *room;
};

/* Once, before any other. */
void backing_start(void);

/* Once faults no longer tell of new pages. */
void backing_stop(void);

/* Right after the calling thread has computed for that long. Keeps errno. */
void backing_prepare(struct backing *self, double seconds);

/* The bytes to make ready, once a thread has gone from one to the other and computed that long. */
size_t backing_bytes_between(struct page_use earlier, struct page_use later, double seconds);

#endif
