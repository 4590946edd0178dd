/* What has happened, put together from the observers' events, for the timeline and the traces. */
#ifndef ORRERY_OBSERVE_ANALYSIS_RECORDS_H
#define ORRERY_OBSERVE_ANALYSIS_RECORDS_H

#include "mpi/core/news.h"
#include "observe/analysis/places.h"

/* Ranks are numbered as processes are. An `order` tells which of two things at one date is first.
 */

struct burst_record {
    int rank;
    const struct region *region;
    double start, end, flops;
};

struct call_record {
    int rank;
    const struct site *site;
    const struct region *region; /* that came before it */
    double start, end;
    uint64_t start_order;
    double waited; /* for another rank, from the start on */
    enum activity wait_kind;
    int late_rank;
};

struct message_record {
    int from, to, tag;
    bool is_internal; /* to a collective, or to a one-sided or partitioned operation */
    double bytes;
    double sent, departure, arrival;
    double awaited, received; /* when the receive was posted, and known to be complete */
    uint64_t send_order;
};

/* Each is told once the thing is over. Any of the functions may be NULL. */
struct listener {
    void (*burst)(const struct burst_record *burst);
    void (*call)(const struct call_record *call);
    void (*message)(const struct message_record *message);
    void (*passage)(const struct passage *passage); /* at the engine's date */
    struct listener *next;
};

extern struct listener *listeners;

static inline void listeners_add(struct listener *listener)
{
    listener->next = listeners;
    listeners = listener;
}

#define TELL_LISTENERS(kind, record)                                                               \
    for (const struct listener *each = listeners; each; each = each->next)                         \
    (each->kind ? each->kind(record) : (void)0)

/* A number above all that were given before. */
uint64_t next_order(void);

#endif
