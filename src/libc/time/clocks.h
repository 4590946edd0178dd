/* The clocks of the calling thread. Times are in seconds. */
#ifndef ORRERY_LIBC_TIME_CLOCKS_H
#define ORRERY_LIBC_TIME_CLOCKS_H

#include "process/process.h"

#include <stdbool.h>
#include <sys/time.h>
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

static inline bool clocks_count_computation(clockid_t id)
{
    return id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
}

/* What such a clock of the process read when its latest burst ended. */
double clocks_computed(const struct process *process, clockid_t id);

/* From now to a date of that clock. */
double clocks_until(clockid_t id, const struct timespec *date);

static inline double seconds_in(const struct timespec *span)
{
    return (double)span->tv_sec + (double)span->tv_nsec / NANOSECONDS;
}

struct timespec span_of_seconds(double seconds);
struct timeval span_coarsely(struct timespec span);

/* Whether it gives the simulated date to a rank, and what it reads at one. Both suit any thread. */
bool clocks_tell_date(clockid_t id);
struct timespec clocks_reading_at(clockid_t id, double date);

#endif
