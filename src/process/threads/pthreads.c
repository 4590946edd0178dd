#include "process/threads/pthreads.h"

#include "base/memory.h"
#include "base/message.h"
#include "platform/placement/seats.h"
#include "process/console.h"
#include "process/image/addresses.h"
#include "process/image/real.h"
#include "process/image/thread_locals.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/safe_point.h"
#include "process/threads/affinity.h"
#include "process/threads/deputy.h"
#include "settings/settings.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SECONDS_TO_FREEZE = 10
};

struct program_thread {
    struct program_thread *next;
    pthread_t thread;
    _Atomic pid_t id;
    struct binding binding;
    void *(*body)(void *);
    void *argument;
    const struct image *image;
    bool is_pooled; /* by libgomp, whose idle threads touch only the heap */
    bool has_ended;
    atomic_int is_frozen;
    double final_use;
    _Atomic double taken_use;
    struct pthreads_clock clock;
};

struct roster {
    struct program_thread *first;
    unsigned made_count;
};

bool pthreads_exist;

/* Guards the rosters. While it is held, no thread of theirs can start or end. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t main_thread;
static sem_t answers;
static pthread_key_t end_key;
static _Thread_local struct program_thread *own __attribute__((tls_model("initial-exec")));

/* With shared globals there is one OpenMP runtime, whose threads serve every process. */
static struct program_thread **first_of(struct process *process)
{
    static struct program_thread *none;
    struct libc_state *state = (settings.privatize ? process : process->image->first)->libc;

    return state && state->pthreads ? &state->pthreads->first : &none;
}

void pthreads_note_main_thread(void)
{
    main_thread = pthread_self();
}

bool pthreads_is_main_thread(pthread_t thread)
{
    const struct image_lane *lane = image_here()->lane;

    return pthread_equal(thread, lane ? (pthread_t)lane->thread_pointer : main_thread);
}

void pthreads_lock(void)
{
    pthread_mutex_lock(&lock);
}

void pthreads_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* One of the two tells the thread. */
static struct binding *find_binding(const pthread_t *thread, pid_t id)
{
    struct binding *found = NULL;

    pthread_mutex_lock(&lock);
    for (struct program_thread *member = *first_of(process_resident()); member;
         member = member->next)
        if (!member->has_ended &&
            (thread ? pthread_equal(*thread, member->thread) : id == member->id))
            found = &member->binding;
    pthread_mutex_unlock(&lock);
    return found;
}

struct binding *pthreads_binding(pthread_t thread)
{
    if (!process_resident())
        return NULL;
    if (pthreads_is_main_thread(thread))
        return &libc_state_in_use()->binding;
    return own && pthread_equal(thread, pthread_self()) ? &own->binding : find_binding(&thread, 0);
}

struct binding *pthreads_binding_by_id(pid_t id)
{
    return find_binding(NULL, id);
}

static double use_of(const struct program_thread *member)
{
    clockid_t clock = 0;
    struct timespec used = {0};

    if (member->has_ended)
        return member->final_use;
    pthread_getcpuclockid(member->thread, &clock);
    REAL(clock_gettime)(clock, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void stay_frozen(struct program_thread *self, const ucontext_t *registers)
{
    self->clock.freezes++;
    self->is_frozen = is_safe_point(registers);
    sem_post(&answers);
    while (self->is_frozen)
        syscall(SYS_futex, &self->is_frozen, FUTEX_WAIT_PRIVATE, true, NULL, NULL, 0);
}

static void on_freeze(int number, siginfo_t *cause, void *registers)
{
    int own_errno = errno;

    (void)number, (void)cause;
    if (own)
        stay_frozen(own, registers);
    else
        deputy_serve(registers);
    errno = own_errno;
}

static void on_end(void *value)
{
    struct program_thread *self = value;

    if (in_forked_child)
        return;
    pthread_mutex_lock(&lock);
    self->final_use = use_of(self);
    self->has_ended = true;
    own = NULL;
    pthread_mutex_unlock(&lock);
}

static void thaw(struct process *process)
{
    if (process->thread.state == THREAD_ENDED || !*first_of(process))
        return;
    pthread_mutex_lock(&lock);
    for (struct program_thread *member = *first_of(process); member; member = member->next)
        if (atomic_exchange(&member->is_frozen, false))
            syscall(SYS_futex, &member->is_frozen, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    pthread_mutex_unlock(&lock);
}

static void set_up(void)
{
    static const struct swap_guard guard = {pthreads_freeze, thaw};
    struct sigaction action = {.sa_sigaction = on_freeze, .sa_flags = SA_SIGINFO | SA_RESTART};

    sigfillset(&action.sa_mask);
    REAL(sigaction)(FREEZE_SIGNAL, &action, NULL);
    sem_init(&answers, false, 0);
    REAL(pthread_key_create)(&end_key, on_end);
    process_swap_guard = &guard;
    pthreads_exist = true;
}

static void mask_freezing(int how, sigset_t *previous)
{
    sigset_t freezing;

    sigemptyset(&freezing);
    sigaddset(&freezing, FREEZE_SIGNAL);
    REAL(pthread_sigmask)(how, &freezing, previous);
}

static void *run(void *value)
{
    struct program_thread *self = own = value;

    self->id = REAL(gettid)();
    thread_locals_start(self->image);
    pthread_setspecific(end_key, self);
    mask_freezing(SIG_UNBLOCK, NULL);
    return self->body(self->argument);
}

/* The cores that attributes name are the simulated host's, and the kernel must not see them. */
struct wanted_cores {
    cpu_set_t sets[8];
};

static bool names_cores(const pthread_attr_t *attributes, struct wanted_cores *cores)
{
    return attributes && process_resident() &&
           pthread_attr_getaffinity_np(attributes, sizeof *cores, cores->sets) == 0 &&
           CPU_COUNT_S(sizeof *cores, cores->sets) < (int)(CHAR_BIT * sizeof *cores);
}

static int start(pthread_t *thread, const pthread_attr_t *attributes, struct program_thread *member)
{
    pthread_attr_t *changed = (pthread_attr_t *)attributes;
    struct wanted_cores cores;

    if (!names_cores(attributes, &cores))
        return REAL(pthread_create)(thread, attributes, run, member);
    pthread_attr_setaffinity_np(changed, 0, cores.sets);

    int error = REAL(pthread_create)(thread, attributes, run, member);
    pthread_attr_setaffinity_np(changed, sizeof cores, cores.sets);
    return error;
}

static const struct affinity *first_affinity(const pthread_attr_t *attributes)
{
    const struct binding *makers = pthreads_binding(pthread_self());
    const struct affinity *affinity = makers ? makers->affinity : NULL;
    struct wanted_cores cores;

    /* Cores that the host lacks are no error: rank 0's libraries start before it has a host. */
    if (names_cores(attributes, &cores))
        affinity_from_set(sizeof cores, cores.sets, &affinity);
    return affinity;
}

int pthreads_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument)
{
    static const char *const pool[] = {"libgomp", NULL};
    const struct object *maker = object_at((const void *)body);
    struct program_thread *member = allocate_zeroed(1, sizeof *member);
    sigset_t mask;

    member->body = body;
    member->argument = argument;
    member->image = image_here();
    member->binding.affinity = first_affinity(attributes);
    member->is_pooled = maker && object_is_among(maker, pool);

    pthread_mutex_lock(&lock);
    if (!pthreads_exist)
        set_up();
    struct libc_state *state = libc_state_of_globals();
    if (!state->pthreads)
        state->pthreads = allocate_zeroed(1, sizeof *state->pthreads);
    member->binding.number = ++state->pthreads->made_count;
    /* It inherits the mask, and so hears nothing until it knows who it is. */
    mask_freezing(SIG_BLOCK, &mask);
    int error = start(thread, attributes, member);
    REAL(pthread_sigmask)(SIG_SETMASK, &mask, NULL);
    if (!error) {
        member->thread = *thread;
        member->next = state->pthreads->first;
        state->pthreads->first = member;
    }
    pthread_mutex_unlock(&lock);

    if (error)
        free(member);
    if (error == EAGAIN)
        warn("the system allows no more threads, and each rank has its own. Use fewer ranks, or a "
             "smaller OMP_NUM_THREADS");
    return error;
}

static bool is_in_parallel_region(void)
{
    static const struct image *looked_in;
    static int (*get_level)(void);

    if (!get_level || looked_in != image_here())
        get_level = (int (*)(void))image_symbol(image_here(), "omp_get_level");
    looked_in = image_here();
    return !get_level || get_level() > 0;
}

static bool are_busy(struct process *process)
{
    bool has_pool = false;

    for (const struct program_thread *member = *first_of(process); member; member = member->next) {
        if (!member->has_ended && !member->is_pooled)
            return true;
        has_pool |= !member->has_ended;
    }
    return has_pool && is_in_parallel_region();
}

bool pthreads_are_busy(struct process *process)
{
    if (!pthreads_exist)
        return false;
    pthread_mutex_lock(&lock);
    bool is_so = are_busy(process);
    pthread_mutex_unlock(&lock);
    return is_so;
}

/* Returns how many were running. */
static int ask_to_freeze(struct process *process)
{
    int asked = 0;

    for (const struct program_thread *member = *first_of(process); member; member = member->next)
        if (!member->has_ended && !member->is_frozen)
            asked += pthread_kill(member->thread, FREEZE_SIGNAL) == 0;
    return asked;
}

static bool await_answers(int count, const struct timespec *deadline)
{
    struct timespec now;

    while (count > 0) {
        if (REAL(sem_clockwait)(&answers, CLOCK_MONOTONIC, deadline) == 0)
            count--;
        else if (errno != EINTR)
            return false;
    }
    REAL(clock_gettime)(CLOCK_MONOTONIC, &now);
    return now.tv_sec < deadline->tv_sec;
}

static void freeze_all(struct process *process)
{
    struct timespec deadline;

    REAL(clock_gettime)(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += SECONDS_TO_FREEZE;
    for (int round = 0, asked = 0; (asked = ask_to_freeze(process)) > 0; round++) {
        if (!await_answers(asked, &deadline))
            die("a thread of rank %d could not be paused within %d s, and would go on with another "
                "rank's global variables. It blocks or handles signal %d, or stays in the C "
                "library",
                process->index, SECONDS_TO_FREEZE, FREEZE_SIGNAL);
        /* Asked again at once, a thread may not have left the place where it refused. */
        if (round > 0)
            REAL(nanosleep)(&(struct timespec){.tv_nsec = 1000}, NULL);
        else
            sched_yield();
    }
}

void pthreads_freeze(struct process *process)
{
    int own_errno = errno;

    if (!settings.privatize || !*first_of(process) || !pthreads_are_busy(process))
        return;
    /* Other processes need the standard streams, so no frozen thread may hold them. */
    flockfile(console_output);
    flockfile(console_errors);
    console_lock();
    pthread_mutex_lock(&lock);
    freeze_all(process);
    pthread_mutex_unlock(&lock);
    console_unlock();
    funlockfile(console_errors);
    funlockfile(console_output);
    errno = own_errno;
}

struct pthreads_use pthreads_take_use(struct process *process)
{
    struct pthreads_use use = {0};

    pthread_mutex_lock(&lock);
    for (struct program_thread **link = first_of(process); *link;) {
        struct program_thread *member = *link;
        double so_far = use_of(member);
        double seconds = so_far - atomic_exchange(&member->taken_use, so_far);

        use.total += seconds;
        use.longest = fmax(use.longest, seconds);
        if (member->has_ended) {
            *link = member->next;
            free(member);
        } else {
            link = &member->next;
        }
    }
    pthread_mutex_unlock(&lock);
    return use;
}

int pthreads_cores(const struct process *process)
{
    const struct seat *seat = seats_find((size_t)process->index);

    if (seat && seat->cores > 0)
        return (int)seat->cores;
    return MAX(1, process->cpu->spec->cores / process->cpu->residents);
}

void pthreads_size_teams(const struct process *process)
{
    static const struct image *looked_in;
    static void (*set_team_size)(int);

    if (looked_in != process->image)
        set_team_size = (void (*)(int))image_symbol(process->image, "omp_set_num_threads");
    looked_in = process->image;
    if (set_team_size && !getenv("OMP_NUM_THREADS"))
        set_team_size(pthreads_cores(process));
}

struct pthreads_clock *pthreads_own_clock(void)
{
    return own && !in_forked_child ? &own->clock : NULL;
}

double pthreads_untaken_use(void)
{
    struct timespec used;

    REAL(clock_gettime)(CLOCK_THREAD_CPUTIME_ID, &used);
    return fmax(0, (double)used.tv_sec + 1e-9 * (double)used.tv_nsec - own->taken_use);
}
