#include "libc/stand_in.h"

#include "base/message.h"
#include "libc/threads/meeting.h"
#include "libc/time/clocks.h"
#include "libc/time/sleeps.h"
#include "process/image/addresses.h"

#include <threads.h>

/* Seconds, as for a lock that nobody else wants. It also lets a loop of such calls end. */
static const double COST = 1e-8;

enum origin {
    FROM_PROGRAM,
    FROM_OPENMP,
    FROM_SHARED_LIBRARY
};

/* A call in last place seems to come from the caller's caller, which may be libc or we. */
static enum origin find_origin(const void *caller)
{
    const struct object *object = object_at(caller);

    if (object && object_is_openmp(object))
        return FROM_OPENMP;
    if (objects_acts_for_rank(caller) || objects_is_ours(caller) ||
        (object && object_is_among(object, (const char *const[]){"libc.so", NULL})))
        return FROM_PROGRAM;
    return FROM_SHARED_LIBRARY;
}

/* The search is made inside a burst, so it is remembered. */
static enum origin origin_of(const void *caller)
{
    static struct {
        const void *caller;
        enum origin origin;
    } known[251];
    size_t slot = (uintptr_t)caller % LENGTH_OF(known);

    if (known[slot].caller != caller) {
        known[slot].origin = find_origin(caller);
        known[slot].caller = caller;
    }
    return known[slot].origin;
}

bool meeting_begin_slowly(struct meeting *meeting, const void *caller)
{
    struct process *process = on_simulation_thread ? process_current : NULL;

    if (!process || !process->has_threads)
        return false;

    enum origin origin = caller ? origin_of(caller) : FROM_OPENMP;
    if (origin == FROM_SHARED_LIBRARY)
        return false;
    *meeting = (struct meeting){
        process, process_running() && process->in_program && process_is_on_own_stack(process),
        origin == FROM_OPENMP};
    if (meeting->has_ended_burst) {
        thread_with_name(process)->debt += COST;
        burst_end(process);
    }
    return true;
}

int meeting_end(const struct meeting *meeting, int result)
{
    if (meeting->has_ended_burst)
        burst_begin(meeting->process);
    return result;
}

bool deadline_is_valid(struct deadline deadline)
{
    return !deadline.date || (deadline.date->tv_nsec >= 0 && deadline.date->tv_nsec < NANOSECONDS);
}

double meeting_date_of(const struct meeting *meeting, struct deadline deadline)
{
    if (!deadline.date)
        return INFINITY;
    /* Rounding must not leave the program's next reading short of its date. */
    return meeting->process->thread.clock + clocks_until(deadline.clock, deadline.date) +
           1.0 / NANOSECONDS;
}

static void prepare(const struct meeting *meeting, struct thread_wait *wait)
{
    if (process_running() != meeting->process)
        die("rank %d waits for another of its threads in %s, inside the function of a reduction or "
            "a signal's handler. It cannot be suspended there",
            meeting->process->index, wait->stuck.call);
    if (meeting->is_in_openmp) {
        wait->stuck.call = "OpenMP";
        wait->is_work = true;
    }
}

enum wait_end meeting_wait(const struct meeting *meeting, struct thread_wait *wait)
{
    prepare(meeting, wait);
    return turns_wait(meeting->process, wait);
}

enum wait_end meeting_watch(const struct meeting *meeting, struct watch *watch)
{
    prepare(meeting, &watch->wait);
    return watchers_wait(meeting->process, watch);
}

struct real_deadline deadline_restate(struct deadline deadline)
{
    struct real_deadline real = {deadline.clock, *deadline.date, 0};

    if (!clocks_are_simulated() || !deadline_is_valid(deadline))
        return real;
    real.simulated_span = fmax(0, clocks_until(deadline.clock, deadline.date));
    /* With no other thread, nothing can end the wait. */
    real.clock = CLOCK_MONOTONIC;
    REAL(clock_gettime)(CLOCK_MONOTONIC, &real.date);
    return real;
}

int deadline_conclude(int error, const struct real_deadline *deadline)
{
    for (double left = deadline->simulated_span; error == ETIMEDOUT && left > 0;)
        left = sleep_simulated(left);
    return error;
}

int as_c11_result(int error)
{
    if (error == 0)
        return thrd_success;
    if (error == EBUSY)
        return thrd_busy;
    return error == ETIMEDOUT ? thrd_timedout : thrd_error;
}
