#include "workers/crew.h"

#include "base/memory.h"
#include "base/signal_mask.h"
#include "process/image/real.h"

#include <linux/futex.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Seconds. A thread that sleeps takes long to wake, and often finds that another job has moved onto
 * its core. So each spins first, and after the shorter time lets others have the processor.
 */
static const double LONGEST_SPIN = 20e-3, LONGEST_SELFISH_SPIN = 100e-6;

/* The chief's own job is likely to end by itself within this. */
static const double PATIENCE_WITH_CHIEF = 40e-6;

/* A member that takes longer to answer a call is waiting for a core. */
static const double PATIENCE_WITH_MEMBER = 200e-6;

enum {
    SPINS_PER_READING = 16,
    SPINS_PER_YIELD = 256
};

/* A flag that one thread waits for, and another raises. */
enum flag_state {
    LOWERED,
    RAISED,
    SLEPT_ON
};

struct member {
    _Alignas(CACHE_LINE) atomic_int flag;
    struct list in_idle;
    struct list queued; /* those of the crew's that it should run */
    bool is_idle;
    pid_t id;
    clockid_t cpu_clock;
};

static struct {
    _Alignas(CACHE_LINE) atomic_flag lock;
    atomic_bool chief_is_busy;
    atomic_uint queued_count, done_count;
    unsigned called_count;   /* of members that were idle, and have yet to look for a job */
    double unanswered_since; /* 0 unless the chief has found a call that none has answered since */
    struct list queued, done, idle;
} crew = {.lock = ATOMIC_FLAG_INIT};

static struct ON_OWN_LINES {
    atomic_uint requests; /* by threads outside the crew */
} cores;

/* The C library's own, found before there are threads to race for them. */
static struct {
    __typeof__(clock_gettime) *clock_gettime;
    __typeof__(sched_yield) *sched_yield;
    __typeof__(syscall) *syscall;
    pid_t process;
} real;

static struct member *members;
static const struct crew_duties *duties;
static double chief_has_spun; /* since a job last came back */

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void lock(void)
{
    for (unsigned spins = 1; atomic_flag_test_and_set_explicit(&crew.lock, memory_order_acquire);
         spins++) {
        relax();
        if (spins % SPINS_PER_YIELD == 0)
            real.sched_yield();
    }
}

static void unlock(void)
{
    atomic_flag_clear_explicit(&crew.lock, memory_order_release);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};

    real.clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void futex(atomic_int *word, int operation, int value, const struct timespec *span)
{
    real.syscall(SYS_futex, word, operation, value, span);
}

static void raise_flag(struct member *member)
{
    if (atomic_exchange(&member->flag, RAISED) == SLEPT_ON)
        futex(&member->flag, FUTEX_WAKE_PRIVATE, 1, NULL);
}

static bool spin_for_flag(const struct member *member, double seconds)
{
    double start = seconds_on(CLOCK_MONOTONIC);
    unsigned requests = cores.requests;

    for (unsigned spins = 1; member->flag != RAISED; spins++) {
        relax();
        if (spins % SPINS_PER_READING != 0)
            continue;

        double spun = seconds_on(CLOCK_MONOTONIC) - start;
        if (spun > seconds || (spun > LONGEST_SELFISH_SPIN && cores.requests != requests))
            return false;
        if (spun > LONGEST_SELFISH_SPIN)
            real.sched_yield();
    }
    return true;
}

/* It may return early. */
static void sleep_on_flag(struct member *member, const struct timespec *span)
{
    int state = LOWERED;

    if (atomic_compare_exchange_strong(&member->flag, &state, SLEPT_ON) || state == SLEPT_ON)
        futex(&member->flag, FUTEX_WAIT_PRIVATE, SLEPT_ON, span);
}

static void await_flag(struct member *member)
{
    while (member->flag != RAISED)
        sleep_on_flag(member, NULL);
    member->flag = LOWERED;
}

void crew_free_idle_cores(void)
{
    cores.requests++;
}

static void signal_member(size_t member)
{
    real.syscall(SYS_tgkill, real.process, members[member].id, duties->signal);
}

static void unqueue(struct crew_job *job)
{
    list_remove(&job->in_crew);
    list_remove(&job->in_member);
    job->is_queued = false;
    crew.queued_count--;
}

static struct crew_job *take(struct crew_job *job, size_t member)
{
    unqueue(job);
    job->member = member;
    job->is_running = true;
    return job;
}

static struct crew_job *take_queued(size_t member, bool takes_reserved)
{
    struct list *own = &members[member].queued;

    if (!list_is_empty(own))
        return take(CONTAINER_OF(own->next, struct crew_job, in_member), member);
    LIST_EACH (node, &crew.queued) {
        struct crew_job *job = CONTAINER_OF(node, struct crew_job, in_crew);

        if (takes_reserved || !job->is_reserved)
            return take(job, member);
    }
    return NULL;
}

static void put_done(struct crew_job *job)
{
    job->is_running = false;
    list_append(&crew.done, &job->in_crew);
    crew.done_count++;
}

/* Only the chief can make more jobs, so one of its own must not keep it from that. */
static void await_call(struct member *self)
{
    if (!spin_for_flag(self, PATIENCE_WITH_CHIEF)) {
        if (crew.done_count > 0 && atomic_exchange(&crew.chief_is_busy, false))
            signal_member(CHIEF);
        spin_for_flag(self, LONGEST_SPIN);
    }
    await_flag(self);
}

static void become_idle(struct member *member)
{
    member->is_idle = true;
    list_append(&crew.idle, &member->in_idle);
}

static void note_identity(struct member *self)
{
    self->id = (pid_t)real.syscall(SYS_gettid);
    pthread_getcpuclockid(pthread_self(), &self->cpu_clock);
}

static void *serve(void *member)
{
    struct member *self = member;

    note_identity(self);
    duties->begin();
    raise_flag(&members[CHIEF]);
    for (struct crew_job *job = NULL;;) {
        struct crew_job *previous = job;

        if (previous)
            duties->run(previous);
        else
            await_call(self);
        lock();
        if (previous) {
            put_done(previous);
        } else {
            crew.called_count--;
            crew.unanswered_since = 0;
        }
        job = take_queued((size_t)(self - members), false);
        if (!job)
            become_idle(self);
        unlock();
        if (previous)
            raise_flag(&members[CHIEF]);
    }
    return NULL;
}

size_t crew_start(size_t size, const struct crew_duties *given)
{
    size_t started = 1;
    pthread_attr_t attributes;
    pthread_t thread;

    real =
        (__typeof__(real)){REAL(clock_gettime), REAL(sched_yield), REAL(syscall), REAL(getpid)()};
    duties = given;
    members = reserve_zeroed(size, sizeof *members);
    for (size_t i = 0; i < size; i++)
        list_init(&members[i].queued);
    list_init(&crew.queued);
    list_init(&crew.done);
    list_init(&crew.idle);
    note_identity(&members[CHIEF]);
    pthread_attr_init(&attributes);
    signal_mask_block_new_thread(&attributes);
    while (started < size &&
           REAL(pthread_create)(&thread, &attributes, serve, &members[started]) == 0) {
        await_flag(&members[CHIEF]);
        become_idle(&members[started++]);
    }
    pthread_attr_destroy(&attributes);
    return started;
}

/* The latest to become idle is the likeliest to be still spinning. */
static struct member *idle_member_for(const struct crew_job *job)
{
    if (members[job->member].is_idle)
        return &members[job->member];
    if (job->is_reserved)
        return NULL;
    return list_is_empty(&crew.idle) ? NULL
                                     : CONTAINER_OF(crew.idle.previous, struct member, in_idle);
}

void crew_offer(struct crew_job *job)
{
    struct list *own = &members[job->member].queued;

    lock();

    struct member *member = idle_member_for(job);
    list_append(job->goes_first ? crew.queued.next : &crew.queued, &job->in_crew);
    list_append(job->goes_first ? own->next : own, &job->in_member);
    job->is_queued = true;
    crew.queued_count++;
    if (member) {
        list_remove(&member->in_idle);
        member->is_idle = false;
        crew.called_count++;
    }
    unlock();
    if (member)
        raise_flag(member);
}

bool crew_withdraw(struct crew_job *job)
{
    lock();

    bool was_queued = job->is_queued;
    if (was_queued)
        unqueue(job);
    unlock();
    return was_queued;
}

struct crew_job *crew_collect(void)
{
    if (crew.done_count == 0)
        return NULL;
    lock();

    struct crew_job *job = CONTAINER_OF(crew.done.next, struct crew_job, in_crew);
    list_remove(&job->in_crew);
    crew.done_count--;
    unlock();
    chief_has_spun = 0;
    return job;
}

static struct crew_job *take_for_chief(void)
{
    struct crew_job *job = crew.queued_count > crew.called_count ? take_queued(CHIEF, false) : NULL;

    if (job || crew.called_count == 0)
        return job;

    double now = seconds_on(CLOCK_MONOTONIC);
    if (crew.unanswered_since == 0)
        crew.unanswered_since = now;
    return now - crew.unanswered_since > PATIENCE_WITH_MEMBER ? take_queued(CHIEF, true) : NULL;
}

bool crew_help(void)
{
    if (crew.queued_count == 0)
        return false;
    lock();

    struct crew_job *job = crew.done_count == 0 ? take_for_chief() : NULL;
    crew.chief_is_busy = job != NULL;
    unlock();
    if (!job)
        return false;
    duties->run(job);
    lock();
    crew.chief_is_busy = false;
    put_done(job);
    unlock();
    return true;
}

void crew_wait(double seconds)
{
    struct member *self = &members[CHIEF];

    if (crew.queued_count > 0)
        seconds = fmin(seconds, PATIENCE_WITH_MEMBER);

    double spin = fmin(seconds, LONGEST_SPIN - chief_has_spun);
    double rest = seconds - spin;
    chief_has_spun += spin;
    self->flag = LOWERED;
    if (crew.done_count > 0 || spin_for_flag(self, spin) || rest <= 0)
        return;
    sleep_on_flag(self, &(struct timespec){(time_t)rest, (long)(1e9 * fmod(rest, 1))});
}

void crew_interrupt(const struct crew_job *job)
{
    signal_member(job->member);
}

double crew_cpu_time(const struct crew_job *job)
{
    return seconds_on(members[job->member].cpu_clock);
}

size_t crew_queued_count(void)
{
    return crew.queued_count;
}
