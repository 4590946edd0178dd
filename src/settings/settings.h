/* The job's settings: one table of keys, filled from the command line and the platform file. */
#ifndef ORRERY_SETTINGS_SETTINGS_H
#define ORRERY_SETTINGS_SETTINGS_H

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

enum check_topic {
    CHECK_BUFFERS = 1,
    CHECK_SIZES = 2,
    CHECK_TYPES = 4,
    CHECK_BUFFERING = 8,
    CHECK_ORDER = 16,
    CHECK_WINDOWS = 32,
    CHECK_LIMITS = 64,
    CHECK_ENDINGS = 128
};

enum folding {
    FOLDING_GLOBAL,
    FOLDING_LOCAL,
    FOLDING_OFF
};

enum mapping {
    MAP_BY_ENTRY, /* SimGrid's: a rank for each entry of the hostfile in turn */
    MAP_BY_CORE,
    MAP_BY_NODE
};

/* How the ranks of one host are dealt to its cores. */
enum core_spread {
    SPREAD_UNSTATED,
    SPREAD_IN_ORDER,
    SPREAD_OVER_CACHES,
    SPREAD_OVER_REGIONS,
    SPREAD_OVER_SOCKETS
};

/* How often a script that starts the program is run. */
enum wrapper_runs {
    WRAPPER_RUNS_AS_NEEDED,
    WRAPPER_RUNS_ONCE,
    WRAPPER_RUNS_FOR_EACH
};

enum aggregation {
    AGGREGATE_WHERE_TRUSTED,
    AGGREGATE_ALWAYS,
    AGGREGATE_NEVER
};

enum on_mismatch {
    MISMATCH_AUTO, /* stop at those that cannot give a right result */
    MISMATCH_STOP,
    MISMATCH_WARN,
    MISMATCH_IGNORE
};

enum network_model {
    MODEL_SMPI,
    MODEL_LV08,
    MODEL_CM02,
    MODEL_RAW,
    MODEL_BUS,
    MODEL_IDEAL,
    MODEL_IB, /* from here on, only the SimGrid engine has them */
    MODEL_CONSTANT,
    MODEL_NS3
};

/* Whose behaviour the defaults follow. */
enum likeness {
    LIKE_MPI,
    LIKE_SIMGRID,
    LIKENESSES
};

enum trace_format {
    TRACE_PAJE,
    TRACE_PARAVER,
    TRACE_OTF2,
    TRACE_PERFETTO,
    TRACE_TIME_INDEPENDENT
};

/* One level of the bus model. A negative value is the route's own, and 0 buses is no limit. */
struct bus_settings {
    double latency, bandwidth;
    size_t buses;
};

/* Bits of a set. */
enum plugin {
    PLUGIN_HOST_ENERGY = 1,
    PLUGIN_LINK_ENERGY = 2
};

/* Times are in seconds, sizes in bytes, speeds in flop/s. */
struct settings {
    enum likeness likeness;
    size_t rank_count;               /* 0 when not set: the placement has the real count */
    const char *platform, *hostfile; /* NULL when not set */
    enum mapping mapping;
    size_t ranks_per_host, node_count, cores_per_rank, ranks_per_part; /* 0 when not set */
    const char *hosts, *excluded_hosts, *core_list, *later_layouts;    /* NULL when not set */
    enum core_spread spread;
    bool spreads_in_blocks, binds_to_core;
    bool show_mapping, prepend_rank;
    const char *label;
    enum wrapper_runs wrapper_runs;
    size_t default_cores;                      /* of the default machine's hosts; 0 when not set */
    const char *result_file;                   /* NULL when not set */
    double default_bandwidth, default_latency; /* of the default machine; negative when not set */
    const char *search_path, *scaled_link;     /* NULL when not set */
    double link_scale;
    int plugins;

    double time_precision;
    size_t stack_size; /* 0 when not set */
    size_t thread_local_room;
    bool switch_with_swapcontext;
    size_t worker_count, copy_count; /* 0 when not set */
    double shortest_parallel_burst;
    double parallel_cache; /* bytes; 0 for this machine's */
    bool tells_of_workers;

    bool uses_simgrid;
    enum network_model network_model;
    struct piecewise latency_factor, bandwidth_factor;
    double tcp_gamma, weight_s;
    bool cross_traffic, models_nodes;
    double loopback_bandwidth, loopback_latency;
    struct bus_settings bus, local_bus;
    size_t input_links, output_links;
    double bandwidth_scale, latency_scale, speed_scale;

    double file_read_bandwidth, file_write_bandwidth, file_latency; /* for hosts with no disk */

    double eager_threshold, detached_threshold;
    struct piecewise send_overhead, isend_overhead, receive_overhead;
    double test_time, iprobe_time, iprobe_cpu_usage, wtime_time, wake_time, window_look_time,
        init_time;
    bool grow_injected_times, tests_sleep;
    bool barrier_finalization, barrier_collectives;
    bool errors_are_fatal;
    enum on_mismatch on_mismatch;
    const char *collective_selector;
    bool follows_simgrid_ports; /* of the selectors, and not the sources that they came from */
    bool times_host_discovery, sends_empty_blocks;
    enum aggregation aggregation;
    size_t most_single_messages;
    const char *algorithm[TUNABLE_COLLECTIVES]; /* NULL leaves it to the selector */

    bool charges_inner_work;
    double copy_bandwidth, piece_time, reduce_bandwidth;

    bool simulate_computation, charges_children;
    double host_speed; /* 0 when not set */
    double cpu_threshold;
    bool corrects_pace;
    double memory_traffic; /* bytes a second of computation; negative if it is to be measured */
    bool skips_samples, checks_samples;
    const char *steps; /* NULL when not set */
    double steps_error;
    size_t steps_count;                                                   /* 0 when not set */
    const char *sampled_functions, *speedups, *sample_file, *sample_save; /* NULL when not set */
    size_t sample_count;                                                  /* 0 is no limit */
    double sample_error;
    size_t seed;
    double compute_noise, network_noise; /* standard deviations of factors whose mean is 1 */
    bool shuffles_layout;
    bool privatize;
    enum folding folding;
    size_t folding_block_size;
    size_t folding_threshold; /* 0 is off */

    bool check;
    int checks_left_out; /* a set of enum check_topic */
    size_t checked_largest_tag;

    bool analyze;
    const char *report_file; /* NULL when not set, as are the texts below */
    const char *survey_file;

    bool tracing;
    enum trace_format trace_format;
    const char *trace_file, *trace_comment, *trace_comment_file;
    bool trace_grouped, trace_resources, trace_computing, trace_sizes, trace_internals;
    bool trace_in_one_file;
    size_t trace_precision;

    const char *replay_file, *scaled_regions;
    double region_scale;
};

extern struct settings settings;

/* Who set a key. A later one beats an earlier one, in whichever order they come. */
enum origin {
    FROM_DEFAULTS,
    FROM_PLATFORM,
    FROM_COMMAND_LINE
};

/* Gives every key its default. */
void settings_reset(void);

/* Returns NULL, or a complaint for the caller to report and free. */
__attribute__((warn_unused_result)) char *settings_set(const char *name, const char *value,
                                                       enum origin origin);

/* Takes back what the command line said of a key that has an initial value. */
void settings_forget(const char *name);

/* Sets "key:value key:value" as from the command line. Stops the job at a bad one. */
void settings_parse(const char *list);

/* Stops the job if the keys contradict each other. */
void settings_finish(void);

/* For smpirun: puts what the command line set into the environment. */
void settings_export(void);

/* The same, but so that it outranks the command line of an smpirun that is yet to run. */
void settings_export_overrides(void);

/* For smpirun: sets LD_PRELOAD in such a way that settings_import() can undo it. */
void settings_export_preload(const char *libraries);

/* Sets a variable that the ranks will have, and the loader of the job will not. */
void settings_export_for_ranks(const char *variable, const char *value);

/*
 * For the library: resets, reads what smpirun exported, and removes it from the array so that no
 * child inherits it. It does not use `environ`.
 */
void settings_import(char **environment);

/* For smpirun, which imports nothing: gives one key the value that the job will find. */
void settings_adopt(const char *name);

/* The keys that have an effect, numbered from 0. */
size_t settings_count(void);
const char *settings_name(size_t index);
const char *settings_help(size_t index);
const char *settings_text(size_t index); /* valid until the key is set again */
enum origin settings_origin(size_t index);

/* The value of a key that exists, as it was written. */
const char *settings_text_of(const char *name);

enum origin settings_origin_of(const char *name);

/* Lists them on standard output. */
void settings_print_help(void);

#endif
