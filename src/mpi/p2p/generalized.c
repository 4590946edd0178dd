/* Requests whose operation is the program's own. */
#include "base/memory.h"
#include "mpi/calls/request.h"
#include "mpi/core/check.h"
#include "mpi/core/request.h"

#include <stdio.h>
#include <stdlib.h>

struct generalized {
    struct request request;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *cancel;
    void *state;
};

static struct generalized *generalized_of(const struct request *request)
{
    return CONTAINER_OF(request, struct generalized, request);
}

static int outcome(const struct request *request, const char *callback, int code)
{
    return code ? FAIL(request->owner, code, "the request's %s returned %d", callback, code) : code;
}

static int cancel(struct request *request)
{
    const struct generalized *own = generalized_of(request);
    bool is_complete = request->state == REQUEST_COMPLETE;

    return outcome(request, "cancel_fn", own->cancel ? own->cancel(own->state, is_complete) : 0);
}

static int report(struct request *request, MPI_Status *status)
{
    const struct generalized *own = generalized_of(request);
    MPI_Status ignored = {0};

    if (!own->query)
        return MPI_SUCCESS;
    return outcome(request, "query_fn", own->query(own->state, status ? status : &ignored));
}

static int retire(struct request *request)
{
    const struct generalized *own = generalized_of(request);

    return outcome(request, "free_fn", own->release ? own->release(own->state) : 0);
}

static void describe(const struct request *request, struct wait_report *wait)
{
    (void)request;
    snprintf(wait->detail, sizeof wait->detail, "waiting for MPI_Grequest_complete");
}

static void destroy(struct request *request)
{
    free(generalized_of(request));
}

static const struct request_kind generalized_kind = {
    .cancel = cancel,
    .report = report,
    .retire = retire,
    .describe = describe,
    .destroy = destroy,
    .keeps_handle_when_freed = true,
};

int mpi_grequest_start(struct rank *self, MPI_Grequest_query_function *query_fn,
                       MPI_Grequest_free_function *free_fn, MPI_Grequest_cancel_function *cancel_fn,
                       void *extra_state, MPI_Request *request)
{
    struct generalized *own = allocate(1, sizeof *own);

    *own = (struct generalized){
        .query = query_fn, .release = free_fn, .cancel = cancel_fn, .state = extra_state};
    request_init(&own->request, &generalized_kind, self, NULL);
    *request = request_publish(&own->request);
    return MPI_SUCCESS;
}

int mpi_grequest_complete(struct rank *self, MPI_Request request)
{
    struct request *own = NULL;
    int error = check_request(self, "request", request, &own);

    if (error)
        return error;
    if (own->kind != &generalized_kind || own->state != REQUEST_PENDING)
        return FAIL(self, MPI_ERR_REQUEST, "request is not a pending generalised request");
    if (own->is_orphan)
        handle_destroy(request);
    request_complete(own);
    return MPI_SUCCESS;
}
