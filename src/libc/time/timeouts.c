/*
 * Waits for files. One that nothing could end is a sleep, and one that another thread could end is
 * simulated. Any other really waits, and takes its length of simulated time if it times out.
 */
#include "libc/stand_in.h"

#include "compute/slices.h"
#include "libc/time/clocks.h"
#include "libc/time/signals.h"
#include "libc/time/sleeps.h"
#include "process/threads/watchers.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SELECTED_SETS = 3
};

int __poll_chk(struct pollfd *files, nfds_t count, int timeout, size_t room);
int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask, size_t room);

static bool is_plain_sleep(const struct timespec *timeout, bool watches_files)
{
    if (in_forked_child)
        return !watches_files && timeout;
    return !watches_files && clocks_are_simulated();
}

static int sleep_plainly(const struct timespec *timeout)
{
    if (!timeout)
        return wait_for_signal();
    if (timeout->tv_sec < 0 || timeout->tv_nsec < 0)
        return fail_with(EINVAL);
    if (in_forked_child)
        return nanosleep(timeout, NULL);
    return sleep_simulated(seconds_in(timeout)) > 0 ? fail_with(EINTR) : 0;
}

/* One of the calls, as a function of its timeout. A trial leaves the program's arguments alone. */
struct file_wait {
    struct watch watch;
    int (*call)(const struct file_wait *wait, const struct timespec *timeout, bool is_trial);
    int count; /* of files; or epoll's descriptor */
    struct pollfd *files;
    fd_set *sets[SELECTED_SETS];
    struct epoll_event *events;
    int room;
    const sigset_t *mask;
};

/* Even a call that does not wait fails if one of our timers fires during it. */
static int call_at_once(const struct file_wait *wait, bool is_trial)
{
    const struct timespec at_once = {0};

    return (int)TEMP_FAILURE_RETRY(wait->call(wait, &at_once, is_trial));
}

static bool is_ready(const struct watch *watch)
{
    return call_at_once((const struct file_wait *)watch, true) != 0;
}

static int wait_among_threads(struct file_wait *wait, const struct timespec *timeout)
{
    struct process *self = burst_interrupt();
    enum wait_end end = WAIT_WOKEN;

    wait->watch.wait.until = timeout ? self->thread.clock + seconds_in(timeout) : INFINITY;
    wait->watch.wait.thread = thread_with_name(self);
    wait->watch.is_over = is_ready;
    wait->watch.is_outside = true;
    while (end == WAIT_WOKEN && !is_ready(&wait->watch))
        end = watchers_wait(self, &wait->watch);

    int ready = end == WAIT_DISTURBED ? fail_with(EINTR) : call_at_once(wait, false);
    burst_resume(self);
    pthread_testcancel();
    return ready;
}

static int wait_for_files(struct file_wait wait, const char *name, const struct timespec *timeout)
{
    const struct process *self = process_running();

    wait.watch.wait.stuck.call = name;
    if (is_program_of_rank() && (!timeout || seconds_in(timeout) > 0) &&
        (pthreads_are_busy(self) || (self->thread.borrower && !timeout)))
        return wait_among_threads(&wait, timeout);
    /* While a burst lasts, a timer that probes it could cut the wait short. */
    burst_resume(burst_interrupt());
    if (!timeout || seconds_in(timeout) > 0)
        slices_hold();

    /* A mask may admit a signal that is pending, which the program expects to hear of. */
    bool is_instant = timeout && timeout->tv_sec == 0 && timeout->tv_nsec == 0 && !wait.mask;
    int ready = is_instant ? call_at_once(&wait, false) : wait.call(&wait, timeout, false);
    if (ready == 0 && timeout && clocks_are_simulated())
        sleep_simulated(seconds_in(timeout));
    else if (self && self->has_threads)
        burst_resume(burst_interrupt());
    return ready;
}

/* A trial may be made while another process is resident. */
static void *for_trial(const struct file_wait *wait, void *address)
{
    return process_locate(wait->watch.wait.thread->roster->process, address);
}

static int call_poll(const struct file_wait *wait, const struct timespec *timeout, bool is_trial)
{
    if (is_trial)
        return REAL(ppoll)(for_trial(wait, wait->files), (nfds_t)wait->count, timeout, NULL);
    return REAL(ppoll)(wait->files, (nfds_t)wait->count, timeout, wait->mask);
}

static int call_select(const struct file_wait *wait, const struct timespec *timeout, bool is_trial)
{
    fd_set *const *sets = wait->sets;
    fd_set copies[SELECTED_SETS] = {0};
    int count = MIN(wait->count, FD_SETSIZE);

    if (!is_trial)
        return REAL(pselect)(wait->count, sets[0], sets[1], sets[2], timeout, wait->mask);
    for (int i = 0; i < SELECTED_SETS; i++)
        if (sets[i])
            memcpy(&copies[i], for_trial(wait, sets[i]), (size_t)howmany(count, NBBY));
    return REAL(pselect)(count, &copies[0], &copies[1], &copies[2], timeout, NULL);
}

static int call_epoll(const struct file_wait *wait, const struct timespec *timeout, bool is_trial)
{
    int milliseconds = timeout ? (int)lround(seconds_in(timeout) * MILLISECONDS) : -1;

    if (is_trial)
        return REAL(poll)(&(struct pollfd){.fd = wait->count, .events = POLLIN}, 1, 0);
    return REAL(epoll_pwait)(wait->count, wait->events, wait->room, milliseconds, wait->mask);
}

static const struct timespec *in_milliseconds(int milliseconds, struct timespec *span)
{
    *span = span_of_seconds((double)milliseconds / MILLISECONDS);
    return milliseconds < 0 ? NULL : span;
}

static int poll_for(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                    const sigset_t *mask)
{
    bool watches_files = false;

    for (nfds_t i = 0; i < count; i++) {
        watches_files |= files[i].fd >= 0;
        files[i].revents = 0;
    }
    if (is_plain_sleep(timeout, watches_files))
        return sleep_plainly(timeout);
    return wait_for_files(
        (struct file_wait){.call = call_poll, .count = (int)count, .files = files, .mask = mask},
        "poll", timeout);
}

EXPORTED int poll(struct pollfd *files, nfds_t count, int timeout)
{
    struct timespec span;

    return poll_for(files, count, in_milliseconds(timeout, &span), NULL);
}

EXPORTED int __poll_chk(struct pollfd *files, nfds_t count, int timeout, size_t room)
{
    struct timespec span;

    if (count > room / sizeof *files)
        return REAL(__poll_chk)(files, count, timeout, room);
    return poll_for(files, count, in_milliseconds(timeout, &span), NULL);
}

EXPORTED int ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                   const sigset_t *mask)
{
    return poll_for(files, count, timeout, mask);
}

EXPORTED int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask, size_t room)
{
    if (count > room / sizeof *files)
        return REAL(__ppoll_chk)(files, count, timeout, mask, room);
    return poll_for(files, count, timeout, mask);
}

static bool has_members(int count, const fd_set *set)
{
    for (int file = 0; set && file < count; file++)
        if (FD_ISSET(file, set))
            return true;
    return false;
}

static int select_for(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                      const struct timespec *timeout, const sigset_t *mask)
{
    struct file_wait wait = {
        .call = call_select, .count = count, .sets = {reads, writes, errors}, .mask = mask};
    bool watches_files =
        has_members(count, reads) || has_members(count, writes) || has_members(count, errors);

    if (is_plain_sleep(timeout, watches_files))
        return sleep_plainly(timeout);
    return wait_for_files(wait, "select", timeout);
}

EXPORTED int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                     const struct timespec *timeout, const sigset_t *mask)
{
    return select_for(count, reads, writes, errors, timeout, mask);
}

EXPORTED int select(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                    struct timeval *timeout)
{
    if (!clocks_are_simulated() && !in_forked_child)
        return REAL(select)(count, reads, writes, errors, timeout);
    if (!timeout)
        return select_for(count, reads, writes, errors, NULL, NULL);

    /* Linux takes more than a second of microseconds, and leaves in the timeout what remains. */
    struct timespec span = {timeout->tv_sec + timeout->tv_usec / MICROSECONDS,
                            timeout->tv_usec % MICROSECONDS * (NANOSECONDS / MICROSECONDS)};
    double end = clocks_peek() + seconds_in(&span);
    int result = select_for(count, reads, writes, errors, &span, NULL);

    span = span_of_seconds(result == 0 ? 0 : fmax(0, end - clocks_peek()));
    TIMESPEC_TO_TIMEVAL(timeout, &span);
    return result;
}

EXPORTED int epoll_pwait(int set, struct epoll_event *events, int room, int timeout,
                         const sigset_t *mask)
{
    struct file_wait wait = {
        .call = call_epoll, .count = set, .events = events, .room = room, .mask = mask};
    struct timespec span;

    return wait_for_files(wait, "epoll_wait", in_milliseconds(timeout, &span));
}

EXPORTED int epoll_wait(int set, struct epoll_event *events, int room, int timeout)
{
    return epoll_pwait(set, events, room, timeout, NULL);
}
