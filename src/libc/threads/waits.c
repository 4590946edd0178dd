/* Condition variables, semaphores and barriers. */
#include "libc/stand_in.h"

#include "libc/threads/locks.h"

#include <limits.h>
#include <semaphore.h>
#include <threads.h>

#define CALLER __builtin_return_address(0)

/* In the C library's pthread_cond_t. */
enum {
    CONDITION_IS_SHARED = 1,
    CONDITION_IS_MONOTONIC = 2
};

/* The C library's sem_t and pthread_barrier_t. */
struct semaphore {
    uint64_t value_and_waiters;
    int is_shared;
};

struct barrier {
    unsigned in, round, count;
    int is_shared;
};

static int wait_in_meeting(const struct meeting *meeting, pthread_cond_t *condition,
                           pthread_mutex_t *mutex, struct deadline deadline)
{
    struct watch watch = {.wait = {.stuck.call = "pthread_cond_wait", .address = condition},
                          .is_outside = true};
    int error = deadline_is_valid(deadline) ? mutex_give(meeting, mutex) : EINVAL;

    if (error)
        return error;
    watch.wait.until = meeting_date_of(meeting, deadline);

    /* Another process's signal is not seen, but a wait may end for no reason. */
    enum wait_end end = condition->__data.__wrefs & CONDITION_IS_SHARED
                            ? meeting_watch(meeting, &watch)
                            : meeting_wait(meeting, &watch.wait);
    error = mutex_take(meeting, mutex);
    return error || end != WAIT_TIMED_OUT ? error : ETIMEDOUT;
}

static ALWAYS_INLINE int wait_for_condition(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                            struct deadline deadline)
{
    struct meeting meeting;

    pthread_testcancel();
    if (meeting_begin(&meeting, CALLER)) {
        int error = meeting_end(&meeting, wait_in_meeting(&meeting, condition, mutex, deadline));

        pthread_testcancel();
        return error;
    }
    if (!deadline.date)
        return REAL(pthread_cond_wait)(condition, mutex);

    struct real_deadline real = deadline_restate(deadline);
    return deadline_conclude(REAL(pthread_cond_clockwait)(condition, mutex, real.clock, &real.date),
                             &real);
}

EXPORTED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return wait_for_condition(condition, mutex, (struct deadline){0});
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    clockid_t clock, const struct timespec *date)
{
    return wait_for_condition(condition, mutex, (struct deadline){clock, date});
}

EXPORTED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *date)
{
    bool is_monotonic = condition->__data.__wrefs & CONDITION_IS_MONOTONIC;

    return wait_for_condition(
        condition, mutex, (struct deadline){is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, date});
}

EXPORTED int cnd_wait(cnd_t *condition, mtx_t *mutex)
{
    return as_c11_result(wait_for_condition((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                            (struct deadline){0}));
}

EXPORTED int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *date)
{
    return as_c11_result(wait_for_condition((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                            (struct deadline){CLOCK_REALTIME, date}));
}

/* A thread may also wait in the C library: one that began to before its rank had others. */
#define WAKER(name, type, woken)                                                                   \
    EXPORTED int name(type *object) /* NOLINT(bugprone-macro-parentheses) */                       \
    {                                                                                              \
        struct meeting meeting;                                                                    \
                                                                                                   \
        if (!meeting_begin(&meeting, CALLER))                                                      \
            return REAL(name)(object);                                                             \
        turns_wake(meeting.process, object, woken);                                                \
        return meeting_end(&meeting, REAL(name)(object));                                          \
    }

WAKER(pthread_cond_signal, pthread_cond_t, 1)
WAKER(pthread_cond_broadcast, pthread_cond_t, INT_MAX)
WAKER(cnd_signal, cnd_t, 1)
WAKER(cnd_broadcast, cnd_t, INT_MAX)
WAKER(sem_post, sem_t, 1)
WAKER(sem_trywait, sem_t, 0)

static int take_unit(const struct meeting *meeting, sem_t *semaphore, struct deadline deadline)
{
    struct watch watch = {.wait = {.stuck.call = "sem_wait", .address = semaphore},
                          .is_outside = true};
    enum wait_end end = WAIT_WOKEN;

    while (REAL(sem_trywait)(semaphore) != 0) {
        if (!deadline_is_valid(deadline))
            return EINVAL;
        if (end != WAIT_WOKEN)
            return end == WAIT_TIMED_OUT ? ETIMEDOUT : EINTR;
        watch.wait.until = meeting_date_of(meeting, deadline);
        end = ((struct semaphore *)semaphore)->is_shared ? meeting_watch(meeting, &watch)
                                                         : meeting_wait(meeting, &watch.wait);
    }
    return 0;
}

static ALWAYS_INLINE int wait_for_semaphore(sem_t *semaphore, struct deadline deadline)
{
    struct meeting meeting;
    int own_errno = errno;

    pthread_testcancel();
    if (meeting_begin(&meeting, CALLER)) {
        int error = meeting_end(&meeting, take_unit(&meeting, semaphore, deadline));

        if (error == EINTR)
            pthread_testcancel();
        errno = own_errno;
        return error ? fail_with(error) : 0;
    }
    if (!deadline.date)
        return REAL(sem_wait)(semaphore);

    struct real_deadline real = deadline_restate(deadline);
    if (REAL(sem_clockwait)(semaphore, real.clock, &real.date) == 0)
        return 0;
    return fail_with(deadline_conclude(errno, &real));
}

EXPORTED int sem_wait(sem_t *semaphore)
{
    return wait_for_semaphore(semaphore, (struct deadline){0});
}

EXPORTED int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *date)
{
    return wait_for_semaphore(semaphore, (struct deadline){clock, date});
}

EXPORTED int sem_timedwait(sem_t *semaphore, const struct timespec *date)
{
    return wait_for_semaphore(semaphore, (struct deadline){CLOCK_REALTIME, date});
}

EXPORTED int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    const struct barrier *inside = (const struct barrier *)barrier;
    struct thread_wait wait = {.stuck.call = "pthread_barrier_wait",
                               .address = barrier,
                               .until = INFINITY,
                               .is_deaf = true};
    struct meeting meeting;

    if (inside->is_shared || !meeting_begin(&meeting, CALLER))
        return REAL(pthread_barrier_wait)(barrier);
    if ((unsigned)turns_count_waits(meeting.process, barrier) + 1 < inside->count) {
        meeting_wait(&meeting, &wait);
        return meeting_end(&meeting, 0);
    }
    turns_wake(meeting.process, barrier, INT_MAX);
    return meeting_end(&meeting, PTHREAD_BARRIER_SERIAL_THREAD);
}
