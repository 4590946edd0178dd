/* The job's settings: one table of keys, filled from the command line and the platform file. */
#ifndef ORRERY_BASE_SETTINGS_H
#define ORRERY_BASE_SETTINGS_H

#include "base/piecewise.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_RANKS = 1 << 24
};

/* The collectives whose algorithm a key smpi/NAME chooses. */
enum tunable_collective {
    TUNE_ALLGATHER,
    TUNE_ALLGATHERV,
    TUNE_ALLREDUCE,
    TUNE_ALLTOALL,
    TUNE_ALLTOALLV,
    TUNE_BARRIER,
    TUNE_BCAST,
    TUNE_GATHER,
    TUNE_REDUCE,
    TUNE_REDUCE_SCATTER,
    TUNE_SCATTER,
    TUNABLE_COLLECTIVES
};

enum folding {
    FOLDING_GLOBAL,
    FOLDING_LOCAL,
    FOLDING_OFF
};

/* Times are in seconds, sizes in bytes, speeds in flop/s. */
struct settings {
    double time_precision;
    size_t stack_size;
    bool switch_with_swapcontext;

    struct piecewise latency_factor, bandwidth_factor;
    double tcp_gamma, weight_s;
    bool cross_traffic;
    double loopback_bandwidth, loopback_latency;

    double eager_threshold, detached_threshold;
    struct piecewise send_overhead, isend_overhead, receive_overhead;
    double test_time, iprobe_time, iprobe_cpu_usage, wtime_time, init_time;
    bool grow_injected_times;
    bool barrier_finalization, barrier_collectives;
    bool errors_are_fatal;
    const char *collective_selector;
    const char *algorithm[TUNABLE_COLLECTIVES]; /* NULL leaves it to the selector */

    bool simulate_computation;
    double host_speed; /* 0 when not set */
    double cpu_threshold;
    bool privatize;
    enum folding folding;
    size_t folding_block_size;
    size_t folding_threshold; /* 0 is off */
};

extern struct settings settings;

#endif
