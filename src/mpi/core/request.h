/* Operations in progress. Each kind embeds a struct request. */
#ifndef ORRERY_MPI_CORE_REQUEST_H
#define ORRERY_MPI_CORE_REQUEST_H

#include "mpi/core/error.h"
#include "mpi/init/world.h"

/* A request with a handle needs `destroy`. All but `destroy` and `describe` run inside the owner's
 * call. */
struct request_kind {
    int (*start)(struct request *request);
    int (*cancel)(struct request *request);
    /* The owner is learning of the completion. Gives the error, and may amend the status. */
    int (*report)(struct request *request, MPI_Status *status);
    /* The owner takes its buffers back: it has completed or freed the request. */
    int (*retire)(struct request *request);
    void (*describe)(const struct request *request, struct wait_report *report);
    void (*destroy)(struct request *request);
    bool keeps_handle_when_freed; /* while pending; the kind then destroys the handle */
};

enum request_state {
    REQUEST_INACTIVE,
    REQUEST_PENDING,
    REQUEST_COMPLETE
};

struct request {
    const struct request_kind *kind;
    struct rank *owner;
    struct error_scope *scope; /* may be NULL; the kind keeps its object alive */
    struct waiter *waiter;
    MPI_Count bytes;
    int source, tag;
    float overhead; /* seconds that the owner spends on the completion */
    unsigned char state;
    bool is_persistent, is_cancelled;
    bool is_orphan; /* freed while pending, so destroyed on completion */
};

/* The request is pending, with an empty status. */
static inline void request_init(struct request *request, const struct request_kind *kind,
                                struct rank *owner, struct error_scope *scope)
{
    *request = (struct request){.kind = kind,
                                .owner = owner,
                                .scope = scope,
                                .source = MPI_ANY_SOURCE,
                                .tag = MPI_ANY_TAG,
                                .state = REQUEST_PENDING};
}

static inline MPI_Request request_publish(struct request *request)
{
    return handle_create(HANDLE_REQUEST, request);
}

/* At the engine's date, from an event or from any rank. The request may be gone afterwards. */
void request_complete(struct request *request);

/* Makes the waiter wait for the request, or charges it at once for a complete one. */
void waiter_add(struct waiter *waiter, struct request *request);

/* Suspends until all are complete. NULL entries are skipped. */
void requests_await(struct rank *self, struct request *const *requests, int count);

static inline void request_await(struct request *request)
{
    if (request->state == REQUEST_PENDING)
        requests_await(request->owner, &request, 1);
}

/* Suspends until one of them is complete. At least one must be active. Charges no overhead. */
void requests_await_any(struct rank *self, struct request *const *requests, int count);

/* Publishes a new request, and starts it unless it is persistent. A failure destroys it. */
int request_launch(struct request *request, bool is_persistent, MPI_Request *handle);

/* Says what a suspended rank is waiting for, if that is a request. */
void requests_describe_wait(const struct rank *rank, struct wait_report *report);

/* For a complete request: fills the status and gives its error. */
int request_peek(struct request *request, MPI_Status *status);

/* For a complete request: fills the status, retires the request, and gives its error. */
int request_finish(struct request *request, MPI_Status *status);

/* For a blocking call's request, which has no handle: awaits it and finishes it. */
int request_run(struct request *request, MPI_Status *status);

/* The `cancel` of the kinds for which MPICH gives an error. */
int request_refuse_cancel(struct request *request);

/* A request that is complete, or completes at `date`, with `bytes` in its status. */
MPI_Request request_due_at(struct rank *self, double date, MPI_Count bytes);

static inline int check_request(struct rank *self, const char *name, MPI_Request handle,
                                struct request **request)
{
    *request = handle_object(handle, HANDLE_REQUEST);
    if (UNLIKELY(!*request))
        return FAIL_HANDLE(self, MPI_ERR_REQUEST, name, handle, "request");
    return MPI_SUCCESS;
}

#endif
