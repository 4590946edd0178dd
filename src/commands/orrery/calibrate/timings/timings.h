/* What was measured on a real machine. All is in bytes, seconds and flop/s. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_TIMINGS_TIMINGS_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_TIMINGS_TIMINGS_H

#include "commands/orrery/calibrate/timings/line.h"
#include "commands/orrery/fit/blueprint.h"
#include "platform/node_spec.h"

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
    OPERATION_STREAM, /* what one more message adds to a stream */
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
    enum progress progress;
    struct samples lone, crowd; /* streams of one pair, and of the most that ran at once */
    struct samples both_ways;   /* of as many pairs */
    uint32_t crowd_pairs;
};

/* Seconds for each flop, or for each byte. */
struct rates {
    struct samples alone;    /* on one core, while the others rest */
    struct samples together; /* on the slowest core, while all of the node's are busy */
};

/* A real node, or the part of it that had ranks. All is zero if it is not known. */
struct node_view {
    struct shape shape; /* without its cards */
    double cache_size;  /* of each */
};

/* Of the first node, with a rank on so many of its cores. */
struct node_timings {
    uint32_t cores;
    bool is_thorough; /* or else it has only `memory` */
    struct node_view occupied, whole;
    bool maps_by_socket;
    struct rates memory;
    struct samples sweep, reduce; /* on all those cores at once */
    struct samples uncached;      /* an exchange between the first two */

    /* Round trips from the first core. In place of bytes, they have the other's number. */
    struct samples empty_trips, large_trips;
    double large_trip_bytes;
};

/* Zero is empty. */
struct timings {
    struct place_timings at[PLACES];
    struct samples clock, copy;
    struct rates speed;
    struct node_timings *nodes; /* one for each number of cores */
    size_t node_count, node_capacity;
    struct rows patterns; /* to judge a platform by */
    uint32_t cores;
    char *processor, *library; /* as they name themselves */
};

void samples_add(struct samples *samples, double bytes, double value);

/* Of all the values, whatever their sizes; `otherwise` if there is none. */
double samples_median(const struct samples *samples, double otherwise);

/* The lower quartile: what other jobs add to a time does not last. There must be a value. */
double samples_undisturbed(const struct samples *samples);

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

/* Those with the most cores, or empty ones. */
const struct node_timings *timings_of_node(const struct timings *timings);

/* Between nodes if that was measured. A platform has one set of protocols, which are this one's. */
enum place timings_main_place(const struct timings *timings);

/* "within a node" or "between nodes" */
const char *place_name(enum place place);

#endif
