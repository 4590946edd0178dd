/* Operations in progress. Each kind embeds a struct request. */
#ifndef ORRERY_MPI_CORE_REQUEST_H
#define ORRERY_MPI_CORE_REQUEST_H

#include "mpi/core/error.h"

/* What a rank waits for, in a report of a deadlock. */
struct wait_report {
    const char *call;
    char detail[120];
    int peer, tag; /* the peer is a process index; -1 is any */
    bool has_peer, has_tag;
};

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
    const char *failure; /* explains request_fail(); may be NULL */
    bool is_unobserved;  /* observers hear of the wait in other ways, or only see its call */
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
    short error;    /* the class that it has failed with, or MPI_SUCCESS */
    unsigned char state;
    bool is_persistent : 1, is_cancelled : 1;
    bool is_orphan : 1; /* freed while pending, so destroyed on completion */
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

/* The same, but whoever waits for it, or finishes it, gets that error. */
void request_fail(struct request *request, int error_class);

/* Only for the next. */
void waiter_charge(struct waiter *waiter, struct request *request);

/* Makes the waiter wait for the request, or charges it at once for a complete one. */
static inline void waiter_add(struct waiter *waiter, struct request *request)
{
    if (request->state != REQUEST_PENDING) {
        waiter_charge(waiter, request);
    } else if (request->waiter != waiter) {
        request->waiter = waiter;
        waiter->pending++;
    }
}

/* Publishes a new request, and starts it unless it is persistent. A failure destroys it. */
int request_launch(struct request *request, bool is_persistent, MPI_Request *handle);

/* For a complete request: gives its error, and may amend the status. */
int request_outcome(struct request *request, MPI_Status *status);

/* Makes a complete request inactive, and gives its buffers back. */
int request_retire(struct request *request);

/* For a complete request: fills the status and gives its error. */
int request_peek(struct request *request, MPI_Status *status);

/* For a complete request: fills the status, retires the request, and gives its error. */
int request_finish(struct request *request, MPI_Status *status);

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
