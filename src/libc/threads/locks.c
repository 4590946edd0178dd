/*
 * Mutexes, read-write locks and spin locks. The C library's objects hold the state, but a thread
 * only ever tries them, and waits in simulated time.
 */
#include "libc/stand_in.h"

#include "libc/threads/locks.h"

#include <limits.h>
#include <threads.h>

#define CALLER __builtin_return_address(0)

/* In the C library's pthread_mutex_t. */
enum {
    MUTEX_TYPE = 3,
    MUTEX_IS_SHARED = 128
};

struct attempt {
    const char *call;
    int (*try_lock)(void *lock);
    void *lock;
    bool is_shared; /* with other processes */
    struct deadline deadline;
};

static int take(const struct meeting *meeting, struct attempt attempt)
{
    int error = attempt.try_lock(attempt.lock);

    if (error != EBUSY)
        return error;
    if (!deadline_is_valid(attempt.deadline))
        return EINVAL;

    struct watch watch = {.wait = {.stuck.call = attempt.call,
                                   .address = attempt.lock,
                                   .until = meeting_date_of(meeting, attempt.deadline),
                                   .is_prompt = true},
                          .is_outside = true};
    while (error == EBUSY) {
        enum wait_end end =
            attempt.is_shared ? meeting_watch(meeting, &watch) : meeting_wait(meeting, &watch.wait);

        error = attempt.try_lock(attempt.lock);
        if (error == EBUSY && end == WAIT_TIMED_OUT)
            return ETIMEDOUT;
    }
    return error;
}

/* A call that never waits: it is made in its turn, and then wakes that many. */
#define IN_MEETING(name, type, woken)                                                              \
    EXPORTED int name(type *lock) /* NOLINT(bugprone-macro-parentheses) */                         \
    {                                                                                              \
        struct meeting meeting;                                                                    \
                                                                                                   \
        if (!meeting_begin(&meeting, CALLER))                                                      \
            return REAL(name)(lock);                                                               \
                                                                                                   \
        int result = REAL(name)(lock);                                                             \
        turns_wake(meeting.process, (const void *)lock, woken);                                    \
        return meeting_end(&meeting, result);                                                      \
    }

IN_MEETING(pthread_mutex_trylock, pthread_mutex_t, 0)
IN_MEETING(pthread_mutex_unlock, pthread_mutex_t, 1)
IN_MEETING(mtx_trylock, mtx_t, 0)
IN_MEETING(mtx_unlock, mtx_t, 1)
IN_MEETING(pthread_rwlock_tryrdlock, pthread_rwlock_t, 0)
IN_MEETING(pthread_rwlock_trywrlock, pthread_rwlock_t, 0)
IN_MEETING(pthread_rwlock_unlock, pthread_rwlock_t, INT_MAX)
IN_MEETING(pthread_spin_trylock, pthread_spinlock_t, 0)
IN_MEETING(pthread_spin_unlock, pthread_spinlock_t, 1)

/* Only a call that may wait tells a thread that it holds the lock already. */
static const struct timespec LONG_AGO;

static int as_try(int error)
{
    return error == ETIMEDOUT ? EBUSY : error;
}

static int try_mutex(void *lock)
{
    pthread_mutex_t *mutex = lock;

    if ((mutex->__data.__kind & MUTEX_TYPE) == PTHREAD_MUTEX_ERRORCHECK)
        return as_try(REAL(pthread_mutex_timedlock)(mutex, &LONG_AGO));
    return REAL(pthread_mutex_trylock)(mutex);
}

static int take_mutex(const struct meeting *meeting, pthread_mutex_t *mutex,
                      struct deadline deadline)
{
    return take(meeting, (struct attempt){"pthread_mutex_lock", try_mutex, mutex,
                                          mutex->__data.__kind & MUTEX_IS_SHARED, deadline});
}

int mutex_take(const struct meeting *meeting, pthread_mutex_t *mutex)
{
    return take_mutex(meeting, mutex, (struct deadline){0});
}

int mutex_give(const struct meeting *meeting, pthread_mutex_t *mutex)
{
    int error = REAL(pthread_mutex_unlock)(mutex);

    turns_wake(meeting->process, mutex, 1);
    return error;
}

static ALWAYS_INLINE int lock_mutex(pthread_mutex_t *mutex, struct deadline deadline)
{
    struct meeting meeting;

    if (meeting_begin(&meeting, CALLER))
        return meeting_end(&meeting, take_mutex(&meeting, mutex, deadline));
    if (!deadline.date)
        return REAL(pthread_mutex_lock)(mutex);

    struct real_deadline real = deadline_restate(deadline);
    return deadline_conclude(REAL(pthread_mutex_clocklock)(mutex, real.clock, &real.date), &real);
}

EXPORTED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return lock_mutex(mutex, (struct deadline){0});
}

EXPORTED int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                     const struct timespec *date)
{
    return lock_mutex(mutex, (struct deadline){clock, date});
}

EXPORTED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *date)
{
    return lock_mutex(mutex, (struct deadline){CLOCK_REALTIME, date});
}

EXPORTED int mtx_lock(mtx_t *mutex)
{
    return as_c11_result(lock_mutex((pthread_mutex_t *)mutex, (struct deadline){0}));
}

EXPORTED int mtx_timedlock(mtx_t *mutex, const struct timespec *date)
{
    return as_c11_result(
        lock_mutex((pthread_mutex_t *)mutex, (struct deadline){CLOCK_REALTIME, date}));
}

static int try_reading(void *lock)
{
    int error = REAL(pthread_rwlock_tryrdlock)(lock);

    return error == EBUSY ? as_try(REAL(pthread_rwlock_timedrdlock)(lock, &LONG_AGO)) : error;
}

static int try_writing(void *lock)
{
    int error = REAL(pthread_rwlock_trywrlock)(lock);

    return error == EBUSY ? as_try(REAL(pthread_rwlock_timedwrlock)(lock, &LONG_AGO)) : error;
}

static ALWAYS_INLINE int lock_for(bool writes, pthread_rwlock_t *lock, struct deadline deadline)
{
    struct meeting meeting;

    if (meeting_begin(&meeting, CALLER)) {
        struct attempt attempt = {writes ? "pthread_rwlock_wrlock" : "pthread_rwlock_rdlock",
                                  writes ? try_writing : try_reading, lock, lock->__data.__shared,
                                  deadline};
        return meeting_end(&meeting, take(&meeting, attempt));
    }
    if (!deadline.date)
        return writes ? REAL(pthread_rwlock_wrlock)(lock) : REAL(pthread_rwlock_rdlock)(lock);

    struct real_deadline real = deadline_restate(deadline);
    int error = writes ? REAL(pthread_rwlock_clockwrlock)(lock, real.clock, &real.date)
                       : REAL(pthread_rwlock_clockrdlock)(lock, real.clock, &real.date);
    return deadline_conclude(error, &real);
}

#define READ_WRITE_LOCKS(mode, writes)                                                             \
    EXPORTED int pthread_rwlock_##mode(pthread_rwlock_t *lock)                                     \
    {                                                                                              \
        return lock_for(writes, lock, (struct deadline){0});                                       \
    }                                                                                              \
    EXPORTED int pthread_rwlock_timed##mode(pthread_rwlock_t *lock, const struct timespec *date)   \
    {                                                                                              \
        return lock_for(writes, lock, (struct deadline){CLOCK_REALTIME, date});                    \
    }                                                                                              \
    EXPORTED int pthread_rwlock_clock##mode(pthread_rwlock_t *lock, clockid_t clock,               \
                                            const struct timespec *date)                           \
    {                                                                                              \
        return lock_for(writes, lock, (struct deadline){clock, date});                             \
    }

READ_WRITE_LOCKS(rdlock, false)
READ_WRITE_LOCKS(wrlock, true)

static int try_spin_lock(void *lock)
{
    return REAL(pthread_spin_trylock)(lock);
}

EXPORTED int pthread_spin_lock(pthread_spinlock_t *lock)
{
    struct attempt attempt = {.call = "pthread_spin_lock",
                              .try_lock = try_spin_lock,
                              .lock = (void *)lock,
                              .is_shared = processes_share_memory};
    struct meeting meeting;

    if (!meeting_begin(&meeting, CALLER))
        return REAL(pthread_spin_lock)(lock);
    return meeting_end(&meeting, take(&meeting, attempt));
}
