/* What has happened, put together from the facts, for the timeline and the traces. */
#ifndef ORRERY_OBSERVE_ANALYSIS_RECORDS_H
#define ORRERY_OBSERVE_ANALYSIS_RECORDS_H

#include "observe/analysis/regions.h"

/* Ranks are numbered as processes are. An `order` tells which of two things at one date is first.
 */

struct burst_record {
    int rank;
    unsigned thread;
    const struct region *region;
    double start, end, flops;
    bool is_in_loop; /* it lies between two polls of a loop that does little else */
};

struct call_record {
    int rank;
    unsigned thread;
    const struct site *site;
    const struct region *region; /* that came before it */
    double start, end;
    uint64_t start_order;
    double waited;           /* for other ranks; not by a poll */
    enum activity wait_kind; /* of its longest wait, or of the loop that this poll ends */
    int late_rank;           /* that was waited for then, or else its own */
    unsigned late_thread;
    bool polls, is_in_vain, continues_loop;
    bool has_looked;    /* at a window, with no wait */
    bool is_unfinished; /* the job has failed first */
};

/* A thread has waited for another of its rank. */
struct pause_record {
    int rank;
    unsigned thread, waker;
    double start, end;
};

enum message_kind {
    MESSAGE_POINT_TO_POINT,
    MESSAGE_COLLECTIVE, /* or one that another call sends for its own needs */
    MESSAGE_ONE_SIDED,
    MESSAGE_PARTITION,
    MESSAGE_COPY,  /* an exchange of a rank with itself, which posts no message */
    MESSAGE_SIGNAL /* for a lock or an epoch, or to say that an access is complete */
};

struct message_record {
    int from, to, tag;
    unsigned from_thread, to_thread;
    enum message_kind kind;
    bool is_internal; /* of a collective, or a signal */
    double bytes;
    double sent, departure, arrival;
    double awaited, received; /* when the receive was posted, and known to be complete */
    uint64_t send_order;
};

struct passage_record {
    double departure, arrival, bytes;
    struct used_link *const *links;
    size_t link_count;
};

/* Each is told once the thing is over. Any of the functions may be NULL. */
struct listener {
    void (*burst)(const struct burst_record *burst);
    void (*call)(const struct call_record *call);
    void (*pause)(const struct pause_record *pause);
    void (*message)(const struct message_record *message);
    void (*passage)(const struct passage_record *passage);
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

extern uint64_t last_order;

/* A number above all that were given before. */
static inline uint64_t next_order(void)
{
    return ++last_order;
}

#endif
