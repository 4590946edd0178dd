/* What the parts of the recorder share. */
#ifndef ORRERY_REPLAY_RECORD_RECORDING_H
#define ORRERY_REPLAY_RECORD_RECORDING_H

#include "mpi/core/observers.h"
#include "replay/record/line.h"

/* One rank's. */
struct recording {
    double flops_written, sleep_written;
    struct list pending; /* of struct tracked */
    long pending_count;
    long requests_made, comms_made;

    bool is_opaque;   /* a replay of the call makes its messages anew, so they are left out */
    bool is_shadowed; /* SimGrid gets a sleep in the place of the call's lines */
    bool makes_window;
    long parent_comm; /* of that window */
    double call_start;
    const char *call_name;

    /*
     * How often a loop polls depends on the machine, so the time of its polls is held back. The
     * loop is written as a wait, and a sleep for what the wait does not explain.
     */
    bool is_polling, has_found, turn_was_idle;
    double unwritten_polls, shortest_poll;

    /* Loops that poll a window. */
    const struct win *looks_at, *looked_at; /* in this call, and in the one before; or NULL */
    uint64_t writes_seen;
    long vain_fetches;
    struct last_look {
        const struct win *win;
        int step, target;
    } last_look;
};

struct recording *recording_of(const struct rank *self);

/* line_begin(), after any sleep that is due. */
off_t recording_begin_line(const struct rank *self, enum visibility visibility, const char *action);

/* Writes the packing that the rank has done in this call, which delays the message. */
void recording_write_packing(const struct rank *self);

/* For the time of a poll, and any work that it has done. */
void recording_hold_back(const struct rank *self, double seconds);

/* Before the line of a wait for something that was ready at `date`. */
void recording_found(const struct rank *self, double date);

/* A request in the trace. Each rank numbers them from 1. */
struct tracked {
    struct list in_pending;
    const struct request *request; /* that the program waits for */
    struct tracked *sibling;       /* the other half of an exchange */
    long id;                       /* 0 for a blocking receive */
    struct request_key key;
    enum visibility visibility;
    bool is_active, is_persistent;
    double completion;
    off_t line, pattern;
    const struct receive *wildcard; /* until it is matched */
};

/* It is active unless it is persistent. Its line is yet to be written. */
struct tracked *requests_track(const struct rank *self, const struct request *request,
                               struct request_key key, bool is_persistent);

/* The same for one that is no message. Returns its number. */
long requests_track_other(const struct rank *self, const struct request *request,
                          enum visibility visibility, bool is_persistent);
long requests_id_of(const struct request *request);

/* Lets go of those that the rank has left pending. */
void requests_write_leftovers(const struct rank *self);

/* Keeps the place of its source and tag, to fill them in when it is matched. */
void requests_note_wildcard(struct tracked *tracked, const struct receive *receive);

/* NULL stands for an empty one. */
void collectives_write_group(const struct group *group);

void record_errands(struct observer *observer);
void record_windows(struct observer *observer);
void record_requests(struct observer *observer);
void record_messages(struct observer *observer);
void record_collectives(struct observer *observer);

#endif
