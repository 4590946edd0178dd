/* Waiting for a signal, from another rank, from a child or from an alarm, in simulated time. */
#include "libc/stand_in.h"

#include "libc/time/clocks.h"
#include "libc/time/signals.h"
#include "process/children/child_time.h"
#include "process/threads/pthreads.h"

#include <math.h>
#include <unistd.h>

/* Seconds. It lets a loop of calls with no timeout reach the signal's date. */
static const double FRUITLESS_LOOK = 1e-6;

/* Until that date, or a signal, whose handler then runs. Returns the seconds left. */
static double wait_once(struct process *interrupted, const char *call, double until)
{
    struct stuck stuck = {.call = call};

    libc_state_of(interrupted)->stuck = &stuck;
    children_wait(interrupted,
                  &(struct wish){.until = until, .is_brief = interrupted->has_threads});
    interrupted->libc->stuck = NULL;

    double left = fmax(0, until - interrupted->thread.clock);
    burst_resume(interrupted);
    pthread_testcancel();
    return left;
}

/* `caught` is what signals_caught() said before. */
static void wait_for_handler(const char *call, unsigned caught)
{
    while (signals_caught() == caught)
        wait_once(burst_interrupt(), call, INFINITY);
}

double sleep_until_signal(struct process *interrupted, double end)
{
    unsigned caught = signals_caught();
    double left = wait_once(interrupted, "sleep", end);

    while (left > 0 && signals_caught() == caught)
        left = wait_once(burst_interrupt(), "sleep", end);
    return left;
}

int wait_for_signal(void)
{
    if (!is_program_of_rank())
        return REAL(pause)();
    wait_for_handler("pause", signals_caught());
    return fail_with(EINTR);
}

EXPORTED int pause(void)
{
    return wait_for_signal();
}

EXPORTED int sigsuspend(const sigset_t *mask)
{
    sigset_t usual = without_reserved_signals(mask);

    if (!is_program_of_rank())
        return REAL(sigsuspend)(&usual);

    unsigned caught = signals_caught();
    sigprocmask(SIG_SETMASK, mask, &usual);
    wait_for_handler("sigsuspend", caught);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return fail_with(EINTR);
}

static int take_signal(const char *call, const sigset_t *wanted, siginfo_t *cause,
                       const struct timespec *timeout)
{
    sigset_t set = without_reserved_signals(wanted);

    if (!is_program_of_rank())
        return REAL(sigtimedwait)(&set, cause, timeout);
    if (timeout && (timeout->tv_sec < 0 || timeout->tv_nsec < 0 || timeout->tv_nsec >= NANOSECONDS))
        return fail_with(EINVAL);
    take_turn();

    unsigned caught = signals_caught();
    double end = clocks_peek() + (timeout ? fmax(seconds_in(timeout), FRUITLESS_LOOK) : INFINITY);
    for (;;) {
        int number = REAL(sigtimedwait)(&set, cause, &(struct timespec){0});

        if (number > 0)
            return number;
        if (signals_caught() != caught)
            return fail_with(EINTR);
        if (clocks_peek() >= end)
            return fail_with(EAGAIN);
        wait_once(burst_interrupt(), call, end);
    }
}

EXPORTED int sigtimedwait(const sigset_t *set, siginfo_t *cause, const struct timespec *timeout)
{
    return take_signal("sigtimedwait", set, cause, timeout);
}

EXPORTED int sigwaitinfo(const sigset_t *set, siginfo_t *cause)
{
    return take_signal("sigwaitinfo", set, cause, NULL);
}

EXPORTED int sigwait(const sigset_t *set, int *number)
{
    int taken = 0;

    while ((taken = take_signal("sigwait", set, NULL, NULL)) < 0)
        if (errno != EINTR)
            return errno;
    *number = taken;
    return 0;
}
