/* How fast the running loop moves through one of its arrays, between two interruptions. */
#ifndef ORRERY_COMPUTE_TRAFFIC_STREAMS_H
#define ORRERY_COMPUTE_TRAFFIC_STREAMS_H

#include "compute/traffic/operands.h"
#include "compute/traffic/windows.h"

struct stream {
    struct operand first;
    double phase; /* from 1 to 2: where in each doubling of the distance its mark is */
    double rate;  /* bytes a second */
    double sweep; /* the bytes by which it has surely moved, with a sign; or 0 */
    struct window window;
    double room_above, room_below; /* the bytes to the next operands */
    bool is_dense;    /* it has used the marks all along its sweep, as no stride would */
    bool was_cold;    /* what lay a little ahead was in no cache of this machine */
    bool is_glimpsed; /* it has drawn on memory, and its loop has ended too soon to give a rate */
};

/* A scattered operand gets no marks, and only its owner gives it a rate. */
struct stream stream_lay_marks(const struct operands *operands, int index, double phase);

/* Sets its rate. */
void stream_read_marks(struct stream *stream, const struct operands *now, struct window window);

/* The same for a loop that has ended, after so many seconds. */
void stream_read_last_marks(struct stream *stream, double seconds);

/*
 * After a second window. A sweep that has gone on gives a better rate. One that is back where it
 * began has no rate.
 */
void stream_look_again(struct stream *stream, const struct operands *now, struct window window);

/* Whether the loop has come back to its first line, in so many seconds since that was dropped. */
bool stream_is_reused(const struct stream *stream, double seconds);

#endif
