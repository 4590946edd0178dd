/* What the calls have in common in which a rank's threads meet: locks, waits and wakings. */
#ifndef ORRERY_LIBC_THREADS_MEETING_H
#define ORRERY_LIBC_THREADS_MEETING_H

#include "process/life.h"
#include "process/threads/watchers.h"

#include <time.h>

struct meeting {
    struct process *process;
    bool has_ended_burst; /* false in a callback */
    bool is_in_openmp;
};

/* Only for the next. */
bool meeting_begin_slowly(struct meeting *meeting, const void *caller);

/*
 * False if the call is the C library's own business: in a rank with one thread, or in a library
 * that ranks share. Otherwise it ends the burst, and suspends until it is the thread's turn.
 */
static inline bool meeting_begin(struct meeting *meeting, const void *caller)
{
    return UNLIKELY(pthreads_exist) && meeting_begin_slowly(meeting, caller);
}

/* Returns `result`. Keeps errno. */
int meeting_end(const struct meeting *meeting, int result);

/* When a wait gives up. A NULL date is never. */
struct deadline {
    clockid_t clock;
    const struct timespec *date;
};

bool deadline_is_valid(struct deadline deadline);

/* The simulated date. */
double meeting_date_of(const struct meeting *meeting, struct deadline deadline);

/* Suspends. These two fill in what the meeting tells of the wait. */
enum wait_end meeting_wait(const struct meeting *meeting, struct thread_wait *wait);
enum wait_end meeting_watch(const struct meeting *meeting, struct watch *watch);

/* Outside a meeting: a wait that is left to the kernel, whose clocks are not the simulated ones. */
struct real_deadline {
    clockid_t clock;
    struct timespec date;
    double simulated_span;
};

struct real_deadline deadline_restate(struct deadline deadline);

/* Lets the span pass if the wait has timed out. Returns `error`. */
int deadline_conclude(int error, const struct real_deadline *deadline);

/* The C11 functions' results. */
int as_c11_result(int error);

#endif
