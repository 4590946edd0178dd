#include "mpi/core/request.h"

#include "base/memory.h"
#include "compute/polling/look.h"
#include "mpi/core/observers.h"
#include "mpi/core/status.h"
#include "mpi/core/wait.h"

#include <stdlib.h>

void waiter_charge(struct waiter *waiter, struct request *request)
{
    OBSERVE(request_seen(request));
    if (waiter->clock < engine_now)
        waiter->clock = engine_now;
    if (waiter->defers_overheads)
        return;
    waiter->clock += request->overhead;
    request->overhead = 0;
}

int request_retire(struct request *request)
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
        waiter_charge(waiter, request);
        if (--waiter->pending == 0)
            waiter->wake(waiter);
    } else if (UNLIKELY(request->is_orphan)) {
        request_retire(request);
        request->kind->destroy(request);
    } else if (UNLIKELY(pollers_exist) && (&request->owner->process.thread != thread_running ||
                                           request->owner->process.has_threads)) {
        look_disturb(&request->owner->process);
    }
}

void request_fail(struct request *request, int error_class)
{
    request->error = (short)error_class;
    request_complete(request);
}

static ALWAYS_INLINE int outcome(struct request *request, MPI_Status *status)
{
    const struct request_kind *kind = request->kind;
    int error = kind->report ? kind->report(request, status) : MPI_SUCCESS;

    if (UNLIKELY(request->error))
        return FAIL(request->owner, request->error, "%s",
                    kind->failure ? kind->failure : "what it waited for has failed");
    return error;
}

int request_outcome(struct request *request, MPI_Status *status)
{
    return outcome(request, status);
}

static COLD void announce_peek(struct request *request)
{
    tell_request_seen(request);
    tell_requests_awaited(request->owner, &request, 1);
}

static ALWAYS_INLINE int peek(struct request *request, MPI_Status *status)
{
    if (UNLIKELY(observers))
        announce_peek(request);
    status_fill(status, request->source, request->tag, request->bytes);
    if (status)
        status->MPI_internal[STATUS_CANCELLED_AT] = request->is_cancelled;
    return outcome(request, status);
}

int request_peek(struct request *request, MPI_Status *status)
{
    return peek(request, status);
}

int request_finish(struct request *request, MPI_Status *status)
{
    int error = peek(request, status);

    request->owner->process.thread.clock += request->overhead;
    request->overhead = 0;
    int later_error = request_retire(request);
    return error ? error : later_error;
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

int request_refuse_cancel(struct request *request)
{
    return FAIL(request->owner, MPI_ERR_INTERN,
                "the request of a collective or one-sided operation cannot be cancelled");
}
