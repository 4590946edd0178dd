/* The clocks of the calling thread. Times are in seconds. */
#ifndef ORRERY_LIBC_TIME_CLOCKS_H
#define ORRERY_LIBC_TIME_CLOCKS_H

#include <stdbool.h>
#include <time.h>

enum {
    NANOSECONDS = 1000000000,
    MICROSECONDS = 1000000,
    MILLISECONDS = 1000,
};

/* Sets the calendar. The settings must be final. */
void clocks_start(void);

/* False in threads that belong to no rank, and in a child of fork(): their clocks are real. */
bool clocks_are_simulated(void);

/* The time since the job began. Never suspends. */
double clocks_peek(void);

/* From now to a date of the calendar or of a steady clock. */
double clocks_until(clockid_t id, const struct timespec *date);

static inline double seconds_in(const struct timespec *span)
{
    return (double)span->tv_sec + (double)span->tv_nsec / NANOSECONDS;
}

struct timespec span_of_seconds(double seconds);

#endif
