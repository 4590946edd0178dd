/* Preloaded into the programs that a rank's child runs: counts their sleeps, and finds the rank. */
#undef _FORTIFY_SOURCE
#include "base/compiler.h"
#include "process/children/lifeline.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum {
    THOUSAND = 1000,
    MILLION = 1000000
};

const char *__asan_default_options(void);

/* A program built with AddressSanitizer would refuse to start behind this library. */
EXPORTED const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

__attribute__((constructor)) static void start(void)
{
    const char *variable = getenv(LIFELINE_VARIABLE);
    int own_errno = errno;

    if (variable)
        lifeline_find(variable);
    errno = own_errno;
}

static int sleep_on(clockid_t id, int flags, const struct timespec *span, struct timespec *left)
{
    static sleep_function *really;

    if (!really)
        really = NEXT(clock_nanosleep);
    return lifeline_sleep(really, id, flags, span, left);
}

static int sleep_for(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_MONOTONIC, 0, span, left);

    if (error)
        errno = error;
    return error ? -1 : 0;
}

EXPORTED int clock_nanosleep(clockid_t id, int flags, const struct timespec *span,
                             struct timespec *left)
{
    return sleep_on(id, flags, span, left);
}

EXPORTED int nanosleep(const struct timespec *span, struct timespec *left)
{
    return sleep_for(span, left);
}

EXPORTED int usleep(useconds_t microseconds)
{
    return sleep_for(
        &(struct timespec){microseconds / MILLION, (long)(microseconds % MILLION) * THOUSAND},
        NULL);
}

EXPORTED unsigned sleep(unsigned seconds)
{
    struct timespec left = {seconds, 0};

    return sleep_for(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

EXPORTED int select(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                    struct timeval *timeout)
{
    static __typeof__(select) *really;
    struct timespec left;

    if (!really)
        really = NEXT(select);
    if (count != 0 || !timeout || timeout->tv_usec >= MILLION)
        return really(count, reads, writes, errors, timeout);
    TIMEVAL_TO_TIMESPEC(timeout, &left);

    int result = sleep_for(&left, &left);
    TIMESPEC_TO_TIMEVAL(timeout, result == 0 ? &(struct timespec){0} : &left);
    return result;
}

EXPORTED int poll(struct pollfd *files, nfds_t count, int timeout)
{
    struct timespec span = {timeout / THOUSAND, (long)(timeout % THOUSAND) * MILLION};

    if (count == 0 && timeout > 0)
        return sleep_for(&span, NULL);
    return ppoll(files, count, timeout < 0 ? NULL : &span, NULL);
}

EXPORTED int kill(pid_t pid, int number)
{
    return lifeline_kill(pid, number, true);
}
