#include "mpi/core/request.h"

#include "base/memory.h"
#include "compute/polling/look.h"
#include "mpi/calls.h"
#include "mpi/core/observers.h"
#include "mpi/core/status.h"

#include <stdlib.h>

static void charge(struct waiter *waiter, struct request *request)
{
    OBSERVE(request_seen(request));
    if (waiter->clock < engine_now)
        waiter->clock = engine_now;
    if (waiter->defers_overheads)
        return;
    waiter->clock += request->overhead;
    request->overhead = 0;
}

static int retire(struct request *request)
{
    request->state = REQUEST_INACTIVE;
    return request->kind->retire ? request->kind->retire(request) : MPI_SUCCESS;
}

void request_complete(struct request *request)
{
    struct waiter *waiter = request->waiter;

    request->state = REQUEST_COMPLETE;
    OBSERVE(request_completed(request));
    if (waiter) {
        request->waiter = NULL;
        charge(waiter, request);
        if (--waiter->pending == 0)
            waiter->wake(waiter);
    } else if (UNLIKELY(request->is_orphan)) {
        retire(request);
        request->kind->destroy(request);
    } else if (UNLIKELY(pollers_exist) && &request->owner->process.thread != thread_running) {
        look_disturb(&request->owner->process);
    }
}

void waiter_add(struct waiter *waiter, struct request *request)
{
    if (request->state != REQUEST_PENDING) {
        charge(waiter, request);
    } else if (request->waiter != waiter) {
        request->waiter = waiter;
        waiter->pending++;
    }
}

static void wake_rank(struct waiter *waiter)
{
    thread_resume(&CONTAINER_OF(waiter, struct rank, waiter)->process.thread);
}

static void suspend_for(struct rank *self, struct request *const *requests, int count)
{
    self->awaited = requests;
    self->awaited_count = count;
    while (self->waiter.pending > 0)
        thread_suspend(&self->process.thread);
    self->awaited_count = 0;
}

void requests_await(struct rank *self, struct request *const *requests, int count)
{
    struct thread *thread = &self->process.thread;

    self->waiter = (struct waiter){.clock = thread->clock, .wake = wake_rank};
    for (int i = 0; i < count; i++) {
        if (requests[i])
            waiter_add(&self->waiter, requests[i]);
    }
    suspend_for(self, requests, count);
    if (thread->clock < self->waiter.clock)
        thread->clock = self->waiter.clock;
    OBSERVE(requests_awaited(self, requests, count));
}

void requests_await_any(struct rank *self, struct request *const *requests, int count)
{
    self->waiter = (struct waiter){.pending = 1, .wake = wake_rank, .defers_overheads = true};
    for (int i = 0; i < count; i++) {
        if (requests[i])
            requests[i]->waiter = &self->waiter;
    }
    suspend_for(self, requests, count);
    for (int i = 0; i < count; i++) {
        if (requests[i])
            requests[i]->waiter = NULL;
    }
}

void requests_describe_wait(const struct rank *rank, struct wait_report *report)
{
    for (int i = 0; i < rank->awaited_count; i++) {
        const struct request *request = rank->awaited[i];
        if (request && request->state == REQUEST_PENDING && request->kind->describe) {
            request->kind->describe(request, report);
            return;
        }
    }
}

int request_peek(struct request *request, MPI_Status *status)
{
    OBSERVE(request_seen(request));
    OBSERVE(requests_awaited(request->owner, &request, 1));
    status_fill(status, request->source, request->tag, request->bytes);
    if (status)
        status->MPI_internal[STATUS_CANCELLED_AT] = request->is_cancelled;
    return request->kind->report ? request->kind->report(request, status) : MPI_SUCCESS;
}

int request_finish(struct request *request, MPI_Status *status)
{
    int error = request_peek(request, status);

    request->owner->process.thread.clock += request->overhead;
    request->overhead = 0;
    int later_error = retire(request);
    return error ? error : later_error;
}

int request_run(struct request *request, MPI_Status *status)
{
    request_await(request);
    return request_finish(request, status);
}

int request_launch(struct request *request, bool is_persistent, MPI_Request *handle)
{
    request->is_persistent = is_persistent;
    if (is_persistent)
        request->state = REQUEST_INACTIVE;

    int error = is_persistent ? MPI_SUCCESS : request->kind->start(request);
    if (UNLIKELY(error))
        request->kind->destroy(request);
    *handle = error ? MPI_REQUEST_NULL : request_publish(request);
    return error;
}

struct timed_request {
    struct request request;
    struct event completion;
};

static void on_due(struct event *event)
{
    request_complete(&CONTAINER_OF(event, struct timed_request, completion)->request);
}

static void destroy_timed(struct request *request)
{
    free(CONTAINER_OF(request, struct timed_request, request));
}

MPI_Request request_due_at(struct rank *self, double date, MPI_Count bytes)
{
    static const struct request_kind timed_kind = {.destroy = destroy_timed};
    struct timed_request *timed = allocate(1, sizeof *timed);

    request_init(&timed->request, &timed_kind, self, NULL);
    timed->request.bytes = bytes;
    if (date > engine_now)
        event_schedule(&timed->completion, date, on_due);
    else
        timed->request.state = REQUEST_COMPLETE;
    return request_publish(&timed->request);
}

int mpi_start(struct rank *self, struct request *request)
{
    if (request->scope)
        error_offer_scope(self, request->scope);
    if (!request->is_persistent)
        return FAIL(self, MPI_ERR_REQUEST, "request is not persistent");
    if (request->state != REQUEST_INACTIVE)
        return FAIL(self, MPI_ERR_REQUEST, "request is already active");

    request_init(request, request->kind, self, request->scope);
    request->is_persistent = true;
    OBSERVE(request_restarted(request));
    int error = request->kind->start(request);
    if (error)
        request->state = REQUEST_INACTIVE;
    return error;
}

int mpi_startall(struct rank *self, int count, MPI_Request array_of_requests[])
{
    int error = MPI_SUCCESS;

    for (int i = 0; i < count && !error; i++) {
        struct request *request = NULL;
        error = check_request(self, "one of array_of_requests", array_of_requests[i], &request);
        if (!error)
            error = mpi_start(self, request);
    }
    return error;
}

int request_refuse_cancel(struct request *request)
{
    return FAIL(request->owner, MPI_ERR_INTERN,
                "the request of a collective or one-sided operation cannot be cancelled");
}

int mpi_cancel(struct rank *self, struct request *request)
{
    if (request->scope)
        error_offer_scope(self, request->scope);
    if (request->state == REQUEST_INACTIVE)
        return FAIL(self, MPI_ERR_REQUEST, "request is not active");
    /* Any other operation just completes, and its status says that it was not cancelled. */
    if (!request->kind->cancel)
        return MPI_SUCCESS;
    thread_catch_up(&self->process.thread);
    return request->kind->cancel(request);
}

int mpi_request_free(struct rank *self, MPI_Request *request)
{
    struct request *freed = NULL;
    int error = check_request(self, "request", *request, &freed);

    if (error)
        return error;
    OBSERVE(request_freed(freed));
    if (freed->state != REQUEST_PENDING || !freed->kind->keeps_handle_when_freed)
        handle_destroy(*request);
    *request = MPI_REQUEST_NULL;
    if (freed->state == REQUEST_PENDING) {
        freed->is_orphan = true;
        return MPI_SUCCESS;
    }
    if (freed->state == REQUEST_COMPLETE)
        error = retire(freed);
    freed->kind->destroy(freed);
    return error;
}
