/*
 * All that the analysis learns of a running job. It may read these late and on another thread, so
 * an address in them only tells things apart, unless it is of something that never changes.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_FACTS_H
#define ORRERY_OBSERVE_ANALYSIS_FACTS_H

#include "mpi/core/rank.h"

/* The thread whose call is being served, or whose burst has ended. Ranks go by their processes. */
struct caller {
    int rank;
    unsigned thread; /* 0 is the main one */
    double clock;
};

struct progress {
    struct caller caller;
    double flops_done, seconds_slept;
};

static inline struct caller caller_of(const struct rank *rank)
{
    return (struct caller){rank->process.index, rank->caller->number, rank->process.thread.clock};
}

static inline struct progress progress_of(const struct rank *rank)
{
    return (struct progress){caller_of(rank), rank->process.flops_done,
                             rank->process.seconds_slept};
}

/* This comes before any other fact about the rank. */
struct rank_birth {
    int rank;
    int parent;  /* or -1 */
    double date; /* at which it goes on from its parent */
    const void *job;
    size_t rank_count;
};

struct call_start {
    struct progress progress;
    struct call_chain *chain;
    bool is_known_to_work; /* between its polls */
};

/* A timer has found the burst that has just ended at that address. */
struct burst_sample {
    struct caller caller;
    uintptr_t address;
    size_t count;
};

/* The caller's wait was over at `since`, but its core has had to carry transfers. */
struct core_hold {
    struct caller caller;
    double since, until;
};

struct poll_end {
    struct caller caller;
    bool has_found;
};

struct thread_waking {
    struct caller caller;
    unsigned woken;
};

struct thread_pause {
    struct progress progress;
    double since;
};

/* Of a request, an errand, or a message's transfer. */
struct mention {
    struct caller caller;
    const void *address;
};

struct part_addition {
    struct caller caller;
    const void *whole, *part;
};

struct send_posting {
    struct caller caller;
    const void *request, *transfer;
    int64_t bytes;
    int to, tag;
    bool is_internal, is_eager, holds_sender;
};

struct matching {
    const void *transfer, *receive;
};

/* At the engine's date. */
struct transfer_news {
    const void *transfer;
    double date;
};

enum {
    ROUTE_SLOTS = 1 << 16,
    NO_ROUTE = ROUTE_SLOTS
};

/* It takes the place of any other in that slot. Its hops come next. */
struct route_start {
    uint32_t slot, hop_count;
    bool is_loopback;
};

struct departure {
    const void *transfer;
    double date, bytes;
    int from, to;
    uint32_t route; /* its slot, or NO_ROUTE if it uses no link */
};

struct errand_start {
    struct caller caller;
    const void *errand;
    int kind; /* an enum errand_kind */
};

struct errand_joining {
    const void *earlier, *later;
    double date;
};

struct errand_end {
    const void *errand;
};

struct file_use {
    struct caller caller;
    double bytes;
    bool is_write;
};

#endif
