/* How fast the running loop moves through one of its arrays, between two interruptions. */
#ifndef ORRERY_COMPUTE_TRAFFIC_STREAMS_H
#define ORRERY_COMPUTE_TRAFFIC_STREAMS_H

#include "compute/traffic/operands.h"

/* The seconds between them. */
#define STREAM_WINDOW 50e-6

struct stream {
    struct operand first;
    double phase; /* from 1 to 2: where in each doubling of the distance its mark is */
    double rate;  /* bytes a second */
    double sweep; /* the bytes by which it has surely moved, with a sign; or 0 */
};

struct stream stream_lay_marks(struct operand operand, double phase);

/* Sets its rate. */
void stream_read_marks(struct stream *stream, const struct operands *now);

/*
 * So many seconds later. A sweep that has gone on gives a better rate, and corrects later windows.
 * One that is back where it began has no rate.
 */
void stream_look_again(struct stream *stream, const struct operands *now, double seconds);

#endif
