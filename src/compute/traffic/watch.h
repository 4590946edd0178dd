/*
 * Each line that comes from memory has a last use before the cache loses it. So of the lines that a
 * burst has just used, those that it does not soon use again give its traffic. For a handler.
 */
#ifndef ORRERY_COMPUTE_TRAFFIC_WATCH_H
#define ORRERY_COMPUTE_TRAFFIC_WATCH_H

#include "compute/preview/preview.h"

enum {
    MOST_WATCHED_LINES = 12
};

/* A sample of the lines that the preview does not show to be used again. */
struct line_watch {
    struct watched_line {
        uintptr_t address;
        int crossings; /* one that is read and written crosses twice */
    } lines[MOST_WATCHED_LINES];
    int count;
    double bytes;    /* of all that it stands for */
    bool is_settled; /* the preview has gone on until the cache would have lost them */
};

/* Of the lines used before that date. `phase`, from 0 to 1, picks the sample. */
struct line_watch watch_choose(const struct preview *preview, uint32_t date, double cache_bytes,
                               double phase);

/* Takes its lines out of this machine's caches. */
void watch_begin(const struct line_watch *watch);

/* Leaves out those that have been used since. */
void watch_end(struct line_watch *watch);

/* The bytes that cross to or from memory, if the cache loses all its lines. */
double watch_traffic(const struct line_watch *watch);

#endif
