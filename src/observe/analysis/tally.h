/* The ways in which a rank spends its time, and sums of them. */
#ifndef ORRERY_OBSERVE_ANALYSIS_TALLY_H
#define ORRERY_OBSERVE_ANALYSIS_TALLY_H

#include <stdint.h>

enum activity {
    /* The waits for another rank come first. */
    LATE_SENDER,
    LATE_RECEIVER,
    LATE_TO_COLLECTIVE,
    WINDOW_WAIT, /* for another rank's epoch or lock */
    TRANSFER,    /* both sides are ready, and the message is on its way */
    POLLING,
    FILE_ACCESS,
    OTHER_MPI,
    COMPUTING,   /* all that is outside MPI, but the next */
    THREAD_WAIT, /* only in a rank whose threads call MPI */
    ACTIVITIES,
    WAIT_KINDS = TRANSFER
};

struct tally {
    uint64_t calls;
    double seconds[ACTIVITIES];
    double bytes_sent, bytes_received;
    double bytes_written, bytes_read; /* in files */
};

static inline void tally_add(struct tally *sum, const struct tally *more)
{
    sum->calls += more->calls;
    for (int i = 0; i < ACTIVITIES; i++)
        sum->seconds[i] += more->seconds[i];
    sum->bytes_sent += more->bytes_sent;
    sum->bytes_received += more->bytes_received;
    sum->bytes_written += more->bytes_written;
    sum->bytes_read += more->bytes_read;
}

/* Of the activities before `end`. */
static inline double tally_seconds_until(const struct tally *tally, enum activity end)
{
    double sum = 0;

    for (unsigned i = 0; i < end; i++)
        sum += tally->seconds[i];
    return sum;
}

static inline double tally_in_mpi(const struct tally *tally)
{
    return tally_seconds_until(tally, COMPUTING);
}

static inline double tally_waiting(const struct tally *tally)
{
    return tally_seconds_until(tally, WAIT_KINDS);
}

#endif
