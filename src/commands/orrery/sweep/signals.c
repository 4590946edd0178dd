#include "commands/orrery/sweep/signals.h"

#include "base/message.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static sigset_t held;

/* Under nohup, or in the background of a script, we are meant to carry on. */
static void hold_unless_ignored(int number)
{
    struct sigaction action;

    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&held, number);
}

void signals_hold(void)
{
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    sigaddset(&held, SIGTERM);
    hold_unless_ignored(SIGINT);
    hold_unless_ignored(SIGHUP);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

void signals_release(void)
{
    sigprocmask(SIG_UNBLOCK, &held, NULL);
}

int signals_wait(double seconds)
{
    double whole = 0;
    double fraction = modf(fmax(seconds, 0), &whole);
    struct timespec limit = {isinf(seconds) ? 0 : (time_t)whole, (long)(fraction * 1e9)};
    int number;

    do
        number = sigtimedwait(&held, NULL, isinf(seconds) ? NULL : &limit);
    while (number < 0 && errno == EINTR);
    return number < 0 ? 0 : number;
}

pid_t fork_dependant(int farewell)
{
    pid_t parent = getpid();

    fflush(NULL);
    erase_passing_line();

    pid_t child = fork();
    if (child < 0)
        die("cannot start a run: %s", strerror(errno));
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, farewell) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return child;
}

void end_by_signal(int number)
{
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
    signals_release();
    stop(128 + number);
}
