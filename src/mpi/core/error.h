/* Misuse of MPI. Core functions return an error code; the entry point gives it to a handler. */
#ifndef ORRERY_MPI_CORE_ERROR_H
#define ORRERY_MPI_CORE_ERROR_H

#include "base/compiler.h"
#include "mpi/core/handle.h"
#include "mpi/core/rank.h"

/* Embedded in each object that has an error handler. */
struct error_scope {
    void *handle;
    struct errhandler *handler; /* held; NULL is the default for that kind of object */
    enum handle_kind kind;
};

/* Keeps the explanation, which names the argument and its value, for the handler. */
COLD PRINTF_LIKE(2, 3) void error_explain(struct rank *self, const char *format, ...);

/* A macro, so that the compiler sees that the result is not MPI_SUCCESS. */
#define FAIL(self, error_class, ...) (error_explain(self, __VA_ARGS__), (error_class))

/* Makes it the rank's latest error, and returns its call and its explanation. */
COLD const char *error_record(struct rank *self, int code);

/* The call and the explanation of the rank's latest error, if it had that code. Else NULL. */
const char *error_latest_text(const struct rank *self, int code);

static inline void error_offer_scope(struct rank *self, struct error_scope *scope)
{
    if (LIKELY(!self->caller->call->scope))
        self->caller->call->scope = scope;
}

/* For a handle that is null, freed, or of another kind. `what` is "communicator" or the like. */
COLD void error_explain_handle(struct rank *self, const char *name, const void *handle,
                               const char *what);

#define FAIL_HANDLE(self, error_class, name, handle, what)                                         \
    (error_explain_handle(self, name, handle, what), (error_class))

#endif
