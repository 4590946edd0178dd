/* The calls that wait for requests, test them, or only look at them. */
#include "base/memory.h"
#include "compute/polling/look.h"
#include "mpi/calls/request.h"
#include "mpi/core/request.h"
#include "mpi/core/status.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/polling.h"
#include "settings/settings.h"

#include <sys/param.h>

enum manner {
    WAIT,
    TEST,
    PEEK, /* leaves the requests and their handles as they are */
};

enum {
    FEW_REQUESTS = 16
};

/* A program's array of requests. Null and inactive ones are NULL. */
struct batch {
    struct rank *self;
    enum manner manner;
    int count, active;
    MPI_Request *handles;
    struct request **requests;
    struct request *few[FEW_REQUESTS];
};

static int close_batch(struct batch *batch, int error)
{
    if (batch->count > FEW_REQUESTS)
        pool_give(batch->requests, batch->count * sizeof *batch->requests);
    return error;
}

/* On success the batch must be closed. */
static int open_batch(struct batch *batch, struct rank *self, enum manner manner, int count,
                      const MPI_Request *handles)
{
    batch->self = self;
    batch->manner = manner;
    batch->count = count;
    batch->active = 0;
    batch->handles = (MPI_Request *)handles;
    batch->requests =
        count > FEW_REQUESTS ? pool_take(count * sizeof *batch->requests) : batch->few;
    for (int i = 0; i < count; i++) {
        struct request *request = NULL;
        if (handles[i] != MPI_REQUEST_NULL) {
            int error = check_request(self, count == 1 ? "request" : "one of array_of_requests",
                                      handles[i], &request);
            if (error)
                return close_batch(batch, error);
        }
        batch->requests[i] = request && request->state != REQUEST_INACTIVE ? request : NULL;
        batch->active += batch->requests[i] != NULL;
    }
    return MPI_SUCCESS;
}

static void set_empty(MPI_Status *status)
{
    status_fill(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status)
        status->MPI_ERROR = MPI_SUCCESS;
}

static bool is_complete(const struct request *request)
{
    return request && request->state == REQUEST_COMPLETE;
}

/* The handler that is about to run needs the request's communicator, which may be freed. */
static COLD void keep_until_next_failure(struct rank *self, struct request *request)
{
    struct request **kept = rank_part(self, PART_FAILED_REQUEST, sizeof *kept);

    /* A call inside a handler must spare the request that the handler was called for. */
    if (*kept && !self->caller->call->outer)
        (*kept)->kind->destroy(*kept);
    *kept = request;
}

static int conclude(struct batch *batch, int index, MPI_Status *status)
{
    struct request *request = batch->requests[index];
    bool is_peek = batch->manner == PEEK;

    if (!is_peek && UNLIKELY(!handle_object(batch->handles[index], HANDLE_REQUEST)))
        return FAIL(batch->self, MPI_ERR_REQUEST, "array_of_requests holds a request twice");
    int error = is_peek ? request_peek(request, status) : request_finish(request, status);
    if (UNLIKELY(error) && request->scope)
        error_offer_scope(batch->self, request->scope);
    if (is_peek || request->is_persistent)
        return error;
    handle_destroy(batch->handles[index]);
    batch->handles[index] = MPI_REQUEST_NULL;
    if (UNLIKELY(error) && request->scope && request->scope == batch->self->caller->call->scope)
        keep_until_next_failure(batch->self, request);
    else
        request->kind->destroy(request);
    return error;
}

static int first_complete(const struct batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        if (is_complete(batch->requests[i]))
            return i;
    }
    return MPI_UNDEFINED;
}

static bool any_is_complete(void *batch)
{
    return first_complete(batch) != MPI_UNDEFINED;
}

static bool all_are_complete(void *subject)
{
    const struct batch *batch = subject;

    for (int i = 0; i < batch->count; i++) {
        if (batch->requests[i] && !is_complete(batch->requests[i]))
            return false;
    }
    return true;
}

static void test(struct batch *batch, enum poll_kind kind, poll_function *finds)
{
    struct rank *self = batch->self;

    requests_watch(self, batch->requests, batch->count);
    poll_look(self, kind, finds, batch);
    requests_watch(self, NULL, 0);
}

static void test_several(struct batch *batch, poll_function *finds)
{
    if (batch->active == 0)
        look_excuse_call(&batch->self->process);
    else if (!settings.tests_sleep)
        test(batch, POLL_TEST, finds);
    for (int i = 0; settings.tests_sleep && i < batch->count; i++) {
        if (batch->requests[i])
            poll_look(batch->self, POLL_TEST, poll_is_complete, batch->requests[i]);
    }
}

/* For the calls that complete several. Gives whether this one failed. */
static bool conclude_one_of(struct batch *batch, int index, MPI_Status *status)
{
    int error = conclude(batch, index, status);

    if (status)
        status->MPI_ERROR = error;
    return error != MPI_SUCCESS;
}

static int complete_all(struct rank *self, enum manner manner, int count,
                        const MPI_Request *handles, int *flag, MPI_Status *statuses)
{
    struct batch batch;
    bool has_failed = false;
    int error = open_batch(&batch, self, manner, count, handles);

    if (error)
        return error;
    if (manner == WAIT)
        requests_await(self, batch.requests, count);
    else
        test_several(&batch, all_are_complete);

    for (int i = 0; i < MIN(count, FEW_REQUESTS) && count > 1; i++) {
        __builtin_prefetch(handle_slot(handles[i]));
        prefetch_lines(batch.requests[i], 2);
    }
    *flag = manner == WAIT || all_are_complete(&batch);
    for (int i = 0; i < count && *flag; i++) {
        MPI_Status *status = statuses ? &statuses[i] : NULL;
        if (batch.requests[i])
            has_failed |= conclude_one_of(&batch, i, status);
        else
            set_empty(status);
    }
    return close_batch(&batch, has_failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS);
}

static void await_any(struct batch *batch)
{
    if (batch->active > 1)
        thread_catch_up(&batch->self->process.thread);
    if (first_complete(batch) == MPI_UNDEFINED)
        requests_await_any(batch->self, batch->requests, batch->count);
    else
        look_excuse_call(&batch->self->process);
}

static int complete_any(struct rank *self, enum manner manner, enum poll_kind poll, int count,
                        const MPI_Request *handles, int *index, int *flag, MPI_Status *status)
{
    struct batch batch;
    int error = open_batch(&batch, self, manner, count, handles);

    if (error)
        return error;
    *index = MPI_UNDEFINED;
    *flag = true;
    if (batch.active == 0) {
        look_excuse_call(&self->process);
        set_empty(status);
        return close_batch(&batch, MPI_SUCCESS);
    }
    if (manner == WAIT)
        await_any(&batch);
    else
        test(&batch, poll, any_is_complete);
    *index = first_complete(&batch);
    *flag = *index != MPI_UNDEFINED;
    return close_batch(&batch, *flag ? conclude(&batch, *index, status) : MPI_SUCCESS);
}

static int complete_some(struct rank *self, enum manner manner, int count,
                         const MPI_Request *handles, int *outcount, int *indices,
                         MPI_Status *statuses)
{
    struct batch batch;
    bool has_failed = false;
    int error = open_batch(&batch, self, manner, count, handles);

    if (error)
        return error;
    if (batch.active == 0) {
        look_excuse_call(&self->process);
        *outcount = MPI_UNDEFINED;
        return close_batch(&batch, MPI_SUCCESS);
    }
    if (manner == WAIT)
        await_any(&batch);
    else
        test_several(&batch, any_is_complete);

    int done = 0;
    for (int i = 0; i < count; i++) {
        if (!is_complete(batch.requests[i]))
            continue;
        has_failed |= conclude_one_of(&batch, i, statuses ? &statuses[done] : NULL);
        indices[done++] = i;
    }
    *outcount = done;
    return close_batch(&batch, has_failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS);
}

int mpi_wait(struct rank *self, MPI_Request *request, MPI_Status *status)
{
    int index = 0;

    return mpi_waitany(self, 1, request, &index, status);
}

int mpi_test(struct rank *self, MPI_Request *request, int *flag, MPI_Status *status)
{
    int index = 0;

    return complete_any(self, TEST, POLL_TEST, 1, request, &index, flag, status);
}

int mpi_request_get_status(struct rank *self, MPI_Request request, int *flag, MPI_Status *status)
{
    int index = 0;

    return complete_any(self, PEEK, POLL_TEST, 1, &request, &index, flag, status);
}

int mpi_waitall(struct rank *self, int count, MPI_Request array_of_requests[],
                MPI_Status *array_of_statuses)
{
    int flag = 0;

    return complete_all(self, WAIT, count, array_of_requests, &flag, array_of_statuses);
}

int mpi_testall(struct rank *self, int count, MPI_Request array_of_requests[], int *flag,
                MPI_Status *array_of_statuses)
{
    return complete_all(self, TEST, count, array_of_requests, flag, array_of_statuses);
}

int mpi_request_get_status_all(struct rank *self, int count, const MPI_Request array_of_requests[],
                               int *flag, MPI_Status *array_of_statuses)
{
    return complete_all(self, PEEK, count, array_of_requests, flag, array_of_statuses);
}

int mpi_waitany(struct rank *self, int count, MPI_Request array_of_requests[], int *indx,
                MPI_Status *status)
{
    int flag = 0;

    return complete_any(self, WAIT, POLL_TESTANY, count, array_of_requests, indx, &flag, status);
}

int mpi_testany(struct rank *self, int count, MPI_Request array_of_requests[], int *indx, int *flag,
                MPI_Status *status)
{
    return complete_any(self, TEST, POLL_TESTANY, count, array_of_requests, indx, flag, status);
}

int mpi_request_get_status_any(struct rank *self, int count, const MPI_Request array_of_requests[],
                               int *indx, int *flag, MPI_Status *status)
{
    return complete_any(self, PEEK, POLL_TESTANY, count, array_of_requests, indx, flag, status);
}

int mpi_waitsome(struct rank *self, int incount, MPI_Request array_of_requests[], int *outcount,
                 int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(self, WAIT, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}

int mpi_testsome(struct rank *self, int incount, MPI_Request array_of_requests[], int *outcount,
                 int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(self, TEST, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}

int mpi_request_get_status_some(struct rank *self, int incount,
                                const MPI_Request array_of_requests[], int *outcount,
                                int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(self, PEEK, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}
