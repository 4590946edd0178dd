#include "mpi/core/wait.h"

#include "model/node/attention.h"
#include "mpi/core/observers.h"
#include "process/libc_state.h"

static void wake_thread(struct waiter *waiter)
{
    thread_resume(CONTAINER_OF(waiter, struct rank_thread, waiter)->thread);
}

static ALWAYS_INLINE void suspend_for(struct rank *self, struct request *const *requests, int count)
{
    struct rank_thread *caller = self->caller;
    struct thread *thread = &self->process.thread;

    requests_watch(self, requests, count);
    if (UNLIKELY(nodes_are_modelled))
        core_attend(core_at(self->process.index), thread->clock);
    while (caller->waiter.pending > 0)
        thread_suspend(thread);
    caller->awaited_count = 0;
    if (UNLIKELY(nodes_are_modelled)) {
        double since = engine_now;

        core_leave(core_at(self->process.index), thread);
        OBSERVE(held(self, since));
    }
}

static ALWAYS_INLINE void await_all(struct rank *self, struct request *const *requests, int count)
{
    struct thread *thread = &self->process.thread;
    struct waiter *waiter = &self->caller->waiter;

    *waiter = (struct waiter){.clock = thread->clock, .wake = wake_thread};
    for (int i = 0; i < count; i++) {
        if (requests[i])
            waiter_add(waiter, requests[i]);
    }
    suspend_for(self, requests, count);
    if (thread->clock < waiter->clock)
        thread->clock = waiter->clock;
    OBSERVE(requests_awaited(self, requests, count));
}

void requests_await(struct rank *self, struct request *const *requests, int count)
{
    await_all(self, requests, count);
}

void requests_await_any(struct rank *self, struct request *const *requests, int count)
{
    struct waiter *waiter = &self->caller->waiter;

    *waiter = (struct waiter){.pending = 1, .wake = wake_thread, .defers_overheads = true};
    for (int i = 0; i < count; i++) {
        if (requests[i])
            requests[i]->waiter = waiter;
    }
    suspend_for(self, requests, count);
    for (int i = 0; i < count; i++) {
        if (requests[i])
            requests[i]->waiter = NULL;
    }
}

int request_run(struct request *request, MPI_Status *status)
{
    struct request *const awaited = request;

    if (LIKELY(request->state == REQUEST_PENDING))
        await_all(request->owner, &awaited, 1);
    return request_finish(request, status);
}

static void describe_requests(const struct rank_thread *thread, struct wait_report *report)
{
    for (int i = 0; i < thread->awaited_count; i++) {
        const struct request *request = thread->awaited[i];
        if (request && request->state == REQUEST_PENDING && request->kind->describe) {
            request->kind->describe(request, report);
            return;
        }
    }
}

void rank_describe_wait(struct process *process, struct wait_report *report)
{
    const struct stuck *stuck = process->libc ? process->libc->stuck : NULL;

    *report = (struct wait_report){.call = rank_current_call(process)};
    if (!stuck)
        describe_requests(((struct rank *)process)->caller, report);
    else if (stuck->describe)
        stuck->describe(stuck, report->detail, sizeof report->detail);
}
