/* The events of a trace. Ranks run ahead of each other, so they are sorted on disk. */
#ifndef ORRERY_OBSERVE_TRACES_EVENTS_H
#define ORRERY_OBSERVE_TRACES_EVENTS_H

#include "base/output.h"
#include "observe/analysis/links.h"
#include "observe/analysis/records.h"
#include "observe/traces/operations.h"

enum event_kind {
    CALL_BEGINS,
    CALL_ENDS,
    BURST_BEGINS,
    BURST_ENDS,
    PAUSE_BEGINS,
    PAUSE_ENDS,
    OPERATION,
    MESSAGE_SENT,
    MESSAGE_RECEIVED,
    LINK_LOAD_CHANGES
};

struct trace_event {
    double date;
    uint64_t order;
    enum event_kind kind;
    int rank;
    unsigned track;
    union {
        struct {
            const struct site *site;
            double end;
        } call;
        struct burst_record burst;
        struct pause_record pause;
        struct traced_operation operation;
        struct message_record message; /* whose `send_order` names it */
        struct {
            const struct used_link *link;
            double change; /* in bytes per second */
        } load;
    };
};

/* Starts to listen. Events come back by date, or by rank, by track and then by date. */
void events_start(const struct output *beside, bool by_rank);

void events_add_operation(int rank, unsigned thread, double date,
                          const struct traced_operation *operation);

/* Each thread that has events has a track in its rank. The main thread's is 0. */
unsigned track_of(int rank, unsigned thread);
unsigned tracks_of(int rank);
size_t track_count(void);

/* Stops the job if the disk is full. */
void events_end(void);

/* Once the job is over. The result is valid until the next call, and NULL after the last. */
const struct trace_event *events_next(void);

#endif
