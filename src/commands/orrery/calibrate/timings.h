/* What was measured on a real machine. All is in bytes, seconds and flop/s. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_TIMINGS_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_TIMINGS_H

#include "commands/orrery/calibrate/line.h"

#include <stdbool.h>
#include <stdint.h>

/* The model adds this to every payload. */
enum {
    ENVELOPE = 16
};

enum place {
    PLACE_WITHIN,  /* a node */
    PLACE_BETWEEN, /* nodes */
    PLACES
};

enum operation {
    OPERATION_ROUND_TRIP,
    OPERATION_SEND,
    OPERATION_ISEND,
    OPERATION_RECEIVE,
    OPERATION_TEST,
    OPERATION_IPROBE,
    OPERATIONS
};

struct sample {
    double bytes, value;
};

/* Zero is empty. */
struct samples {
    struct sample *items;
    size_t count, capacity;
};

struct place_timings {
    struct samples of[OPERATIONS];
    bool has_thresholds;
    double eager_limit, detached_limit;
};

/* Seconds for each flop, or for each byte. */
struct rates {
    struct samples alone;    /* on one core, while the others rest */
    struct samples together; /* on the slowest core, while all of the node's are busy */
};

/* Zero is empty. */
struct timings {
    struct place_timings at[PLACES];
    struct samples clock, copy;
    struct rates speed, memory;
    uint32_t cores;
    char *processor;
};

void samples_add(struct samples *samples, double bytes, double value);

/* Of all the values, whatever their sizes; `otherwise` if there is none. */
double samples_median(const struct samples *samples, double otherwise);

/* Without the highest and lowest twentieth. There must be a value. */
double samples_mean(const struct samples *samples);

/* How many times longer work takes together than alone. */
double rates_slowdown(const struct rates *rates);

/* Free `items`. */
struct points {
    struct point *items;
    size_t count;
};

/* A point for each size, with its envelope, in order: the median of its values, times `factor`. */
struct points samples_summarise(const struct samples *samples, double factor);

static inline bool timings_cover(const struct timings *timings, enum place place)
{
    return timings->at[place].of[OPERATION_ROUND_TRIP].count > 0;
}

/* Between nodes if that was measured. A platform has one set of protocols, which are this one's. */
enum place timings_main_place(const struct timings *timings);

/* "within a node" or "between nodes" */
const char *place_name(enum place place);

#endif
