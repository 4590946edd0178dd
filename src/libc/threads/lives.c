/* Starting, ending, joining and signalling threads. */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "compute/polling/look.h"
#include "compute/slices.h"
#include "compute/spins/spins.h"
#include "libc/life/exit.h"
#include "libc/threads/keys.h"
#include "libc/threads/meeting.h"
#include "libc/threads/openmp.h"
#include "process/carrier.h"
#include "process/image/addresses.h"
#include "process/threads/affinity.h"
#include "process/threads/lives.h"
#include "settings/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <threads.h>

#define CALLER __builtin_return_address(0)

struct c11_start {
    thrd_start_t body;
    void *argument;
};

static void finish(void *value)
{
    struct program_thread *self = value;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    exit_run_thread_handlers(&self->exit_handlers);
    keys_destroy_values();
    burst_end(self->roster->process);
    look_forget(self->roster->process);
    thread_life_end(self);
}

/* pthread_exit() and cancellation unwind to here. What lies above belongs to the carrier. */
static void live(struct program_thread *self)
{
    burst_begin(self->roster->process);
    self->result = PTHREAD_CANCELED;
    pthread_cleanup_push(finish, self);
    self->result = self->body(self->argument);
    pthread_cleanup_pop(true);
}

static const struct affinity *first_affinity(const pthread_attr_t *attributes)
{
    const struct binding *makers = pthreads_binding(pthread_self());
    const struct affinity *affinity = makers ? makers->affinity : NULL;
    cpu_set_t cores[8];

    /* Attributes that name no cores give them all. Cores that the host lacks are no error. */
    if (attributes && pthread_attr_getaffinity_np(attributes, sizeof cores, cores) == 0 &&
        CPU_COUNT_S(sizeof cores, cores) < (int)(CHAR_BIT * sizeof cores))
        affinity_from_set(sizeof cores, cores, &affinity);
    return affinity;
}

/* A sanitizer stands between the runtime and us, but the runtime is among the image's objects. */
static const struct object *maker_of(const void *body)
{
    const struct object *maker = object_at(body);
    const struct object_list *all = &image_here()->objects.all;

    for (size_t i = 0; maker && object_is_sanitizer(maker) && i < all->count; i++)
        if (object_is_openmp(all->items[i]))
            return all->items[i];
    return maker;
}

/* The thread may be the first of an OpenMP team. */
static void notice_maker(struct process *process, const void *body)
{
    const struct object *runtime = maker_of(body);

    if (!runtime || !object_is_openmp(runtime))
        return;
    if (!settings.privatize && process_count() > 1)
        die("rank %d starts OpenMP threads, but with smpi/privatization off all ranks share one "
            "OpenMP runtime. Turn it on, or set OMP_NUM_THREADS=1",
            process->index);
    if (!threads_open_roster(process)->has_team)
        openmp_notice_team(process->image, runtime);
    roster_of(process)->has_team = true;
}

static int start_in(struct process *process, pthread_t *handle, const pthread_attr_t *attributes,
                    struct program_thread *thread)
{
    int error = carrier_create(&thread->carrier, attributes);

    if (error == EAGAIN)
        warn("the system allows no more threads, and each rank has its own. Use fewer ranks, or a "
             "smaller OMP_NUM_THREADS");
    if (error) {
        free(thread);
        return error;
    }
    slices_start();
    spins_start();
    notice_maker(process, (const void *)thread->body);
    *handle = thread->carrier->handle;
    thread->live = live;
    thread->binding.affinity = first_affinity(attributes);
    thread_life_start(process, thread);
    return 0;
}

static int start(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *),
                 void *argument)
{
    struct program_thread *thread = allocate_zeroed(1, sizeof *thread);

    thread->body = body;
    thread->argument = argument;

    struct process *interrupted = burst_interrupt();
    int error = start_in(process_resident(), handle, attributes, thread);

    burst_resume(interrupted);
    return error;
}

static bool is_for_rank(const void *code)
{
    if (!on_simulation_thread || !objects_acts_for_rank(code))
        return false;
    if (!process_resident() && object_at(code)->serves_shared)
        die("the constructor of %s starts a thread. That is not supported in a library which both "
            "the program and a preloaded one need",
            object_at(code)->name);
    return process_resident() != NULL;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*body)(void *), void *argument)
{
    if (!is_for_rank((const void *)body))
        return REAL(pthread_create)(thread, attributes, body, argument);
    return start(thread, attributes, body, argument);
}

static void *run_c11_thread(void *value)
{
    struct c11_start c11 = *(struct c11_start *)value;

    free(value);
    return (void *)(intptr_t)c11.body(c11.argument);
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t body, void *argument)
{
    if (!is_for_rank((const void *)body))
        return REAL(thrd_create)(thread, body, argument);

    struct c11_start *c11 = duplicate(&(struct c11_start){body, argument}, 1, sizeof *c11);
    if (start(thread, NULL, run_c11_thread, c11) == 0)
        return thrd_success;
    free(c11);
    return thrd_error;
}

/* The process goes on until its other threads have ended. */
static _Noreturn void exit_main_thread(struct process *self)
{
    struct meeting meeting;

    if (meeting_begin(&meeting, (const void *)exit_main_thread)) {
        struct roster *roster = roster_of(self);
        struct thread_wait wait = {
            .stuck.call = "pthread_exit", .address = roster, .until = INFINITY};

        while (roster->count > 1)
            meeting_wait(&meeting, &wait);
        meeting_end(&meeting, 0);
    }
    exit_rank(EXIT_SUCCESS);
}

EXPORTED void pthread_exit(void *result)
{
    struct process *self = process_running();

    if (self && !self->thread.borrower)
        exit_main_thread(self);
    if (self)
        thread_with_name(self)->result = result;
    REAL(pthread_exit)(result);
    __builtin_unreachable();
}

EXPORTED void thrd_exit(int result)
{
    pthread_exit((void *)(intptr_t)result);
}

static int await_end(const struct meeting *meeting, pthread_t handle, struct deadline deadline)
{
    struct thread_wait wait = {.stuck.call = "pthread_join", .address = thread_find(handle)};

    if (wait.address == thread_with_name(meeting->process))
        return EDEADLK;
    if (!wait.address)
        return 0;
    if (!deadline_is_valid(deadline))
        return EINVAL;
    wait.until = meeting_date_of(meeting, deadline);

    enum wait_end end = meeting_wait(meeting, &wait);
    if (end == WAIT_WOKEN)
        return 0;
    return end == WAIT_TIMED_OUT ? ETIMEDOUT : EINTR;
}

/* The carrier of a thread that has ended is about to, and waiting for that is no part of a burst.
 */
static int join_carrier(pthread_t handle, void **result)
{
    int cancellation = 0;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);

    int error = REAL(pthread_join)(handle, result);
    pthread_setcancelstate(cancellation, NULL);
    return error;
}

static int join(pthread_t handle, void **result, struct deadline deadline, const void *caller)
{
    struct meeting meeting;

    while (meeting_begin(&meeting, caller)) {
        int error = await_end(&meeting, handle, deadline);

        if (error != EINTR)
            return meeting_end(&meeting, error ? error : join_carrier(handle, result));
        meeting_end(&meeting, 0);
        pthread_testcancel();
    }
    if (!deadline.date)
        return REAL(pthread_join)(handle, result);
    return REAL(pthread_clockjoin_np)(handle, result, deadline.clock, deadline.date);
}

EXPORTED int pthread_join(pthread_t thread, void **result)
{
    return join(thread, result, (struct deadline){0}, CALLER);
}

EXPORTED int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                  const struct timespec *date)
{
    return join(thread, result, (struct deadline){clock, date}, CALLER);
}

EXPORTED int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *date)
{
    return join(thread, result, (struct deadline){CLOCK_REALTIME, date}, CALLER);
}

EXPORTED int pthread_tryjoin_np(pthread_t thread, void **result)
{
    static const struct timespec long_ago;
    int error = join(thread, result, (struct deadline){CLOCK_REALTIME, &long_ago}, CALLER);

    return error == ETIMEDOUT ? EBUSY : error;
}

EXPORTED int thrd_join(thrd_t thread, int *result)
{
    void *value = NULL;
    int error = join(thread, &value, (struct deadline){0}, CALLER);

    if (!error && result)
        *result = (int)(intptr_t)value;
    return as_c11_result(error);
}

/* With 0 it cancels. Returns whether the thread is another of the caller's rank. */
static bool send(pthread_t handle, int number, const void *caller)
{
    struct meeting meeting;

    if (pthread_equal(handle, pthread_self()) || !meeting_begin(&meeting, caller))
        return false;

    struct program_thread *thread = thread_find(handle);
    if (thread && number == 0 && thread_is_main(thread))
        die("rank %d cancels its main thread, which is not supported", meeting.process->index);
    if (thread && number == 0)
        REAL(pthread_cancel)(handle);
    if (thread)
        thread_send(thread, number);
    meeting_end(&meeting, 0);
    return thread != NULL;
}

EXPORTED int pthread_cancel(pthread_t thread)
{
    return send(thread, 0, CALLER) ? 0 : REAL(pthread_cancel)(thread);
}

EXPORTED int pthread_kill(pthread_t thread, int number)
{
    if (number > 0 && number < NSIG && send(thread, number, CALLER))
        return 0;
    return REAL(pthread_kill)(thread, number);
}

/* Garbage collectors and runtimes that guard against overflow ask where their stack is. */
EXPORTED int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    struct process *resident = process_resident();

    if (!resident || !pthreads_is_main_thread(thread))
        return REAL(pthread_getattr_np)(thread, attributes);

    const struct stack *stack = &resident->thread.context.stack;
    int error = pthread_attr_init(attributes);

    if (!error)
        error = pthread_attr_setguardsize(attributes, 0);
    return error ? error : pthread_attr_setstack(attributes, stack->bottom, stack->size);
}
