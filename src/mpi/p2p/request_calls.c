/* The calls that start, cancel and free requests of any kind. */
#include "mpi/calls/request.h"
#include "mpi/core/observers.h"
#include "mpi/core/request.h"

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
        error = request_retire(freed);
    freed->kind->destroy(freed);
    return error;
}
