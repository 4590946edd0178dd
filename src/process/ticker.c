#include "process/ticker.h"

#include "base/message.h"
#include "process/image/addresses.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/signals.h"

#include <errno.h>
#include <math.h>
#include <string.h>

bool ticker_take(const siginfo_t *cause, const ucontext_t *registers)
{
    const struct ticker *ticker = cause->si_value.sival_ptr;

    if (cause->si_signo != TICK_SIGNAL || cause->si_code != SI_TIMER || !objects_is_ours(ticker))
        return false;

    int own_errno = errno;
    ticker->fire(registers);
    errno = own_errno;
    return true;
}

static void on_tick(int number, siginfo_t *cause, void *registers)
{
    (void)number;
    ticker_take(cause, registers);
}

void ticker_create(struct ticker *ticker, clockid_t clock,
                   void (*fire)(const ucontext_t *registers))
{
    struct sigaction action = {.sa_sigaction = on_tick,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TICK_SIGNAL,
                             .sigev_value.sival_ptr = ticker};

    event._sigev_un._tid = job_pid;
    ticker->fire = fire;
    /* One that is due at the same tick must find the program interrupted, and not this handler. */
    sigaddset(&action.sa_mask, RECALL_SIGNAL);
    REAL(sigaction)(TICK_SIGNAL, &action, NULL);
    if (REAL(timer_create)(clock, &event, &ticker->timer) != 0)
        die("cannot make a timer: %s", strerror(errno));
}

void ticker_plan(const struct ticker *ticker, double seconds)
{
    struct itimerspec once = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};

    REAL(timer_settime)(ticker->timer, 0, &once, NULL);
}
