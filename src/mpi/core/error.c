#include "mpi/core/error.h"

#include "base/message.h"
#include "compute/burst.h"
#include "mpi/comm/comm.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/error_codes.h"
#include "mpi/init/world.h"
#include "process/life.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_EXPLANATION = 360,
    LONGEST_CALL_NAME = 48
};

/* Each rank has its own, as it may suspend between finding an error and raising it. */
struct error_text {
    const char *explained_call; /* NULL once the explanation is used */
    char explanation[LONGEST_EXPLANATION];
    int latest_code;
    char latest[LONGEST_CALL_NAME + LONGEST_EXPLANATION];
};

void error_explain(struct rank *self, const char *format, ...)
{
    struct error_text *text = rank_part(self, PART_ERROR_TEXT, sizeof *text);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text->explanation, sizeof text->explanation, format, arguments);
    va_end(arguments);
    text->explained_call = world_current_call(&self->process);
}

static const char *null_handle_name(const void *handle)
{
    static const struct {
        const void *handle;
        const char *name;
    } nulls[] = {
        {MPI_COMM_NULL, "MPI_COMM_NULL"},
        {MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL"},
        {MPI_ERRHANDLER_NULL, "MPI_ERRHANDLER_NULL"},
        {MPI_FILE_NULL, "MPI_FILE_NULL"},
        {MPI_GROUP_NULL, "MPI_GROUP_NULL"},
        {MPI_INFO_NULL, "MPI_INFO_NULL"},
        {MPI_MESSAGE_NULL, "MPI_MESSAGE_NULL"},
        {MPI_OP_NULL, "MPI_OP_NULL"},
        {MPI_REQUEST_NULL, "MPI_REQUEST_NULL"},
        {MPI_SESSION_NULL, "MPI_SESSION_NULL"},
        {MPI_WIN_NULL, "MPI_WIN_NULL"},
    };

    for (size_t i = 0; i < LENGTH_OF(nulls); i++)
        if (nulls[i].handle == handle)
            return nulls[i].name;
    return NULL;
}

void error_explain_handle(struct rank *self, const char *name, const void *handle, const char *what)
{
    const char *null_name = null_handle_name(handle);

    if (null_name)
        error_explain(self, "%s is %s, which is not a valid %s", name, null_name, what);
    else if (handle_other_owner(handle) >= 0)
        error_explain(self, "%s is %#lx, which is a handle of rank %d: ranks cannot share handles",
                      name, (unsigned long)(uintptr_t)handle, handle_other_owner(handle));
    else
        error_explain(self, "%s is %#lx, which is not a valid %s: it was freed, or never created",
                      name, (unsigned long)(uintptr_t)handle, what);
}

/* An error that nothing explained is the result of one of the program's callbacks. */
static const char *record_latest(struct rank *self, int code)
{
    struct error_text *text = rank_part(self, PART_ERROR_TEXT, sizeof *text);
    bool is_explained = text->explained_call == self->call->name;

    snprintf(text->latest, sizeof text->latest, "%s: %s", self->call->name,
             is_explained ? text->explanation : "failed");
    text->latest_code = code;
    text->explained_call = NULL;
    return text->latest;
}

const char *error_latest_text(const struct rank *self, int code)
{
    const struct error_text *text = rank_part_if_used(self, PART_ERROR_TEXT);

    return text && code != MPI_SUCCESS && text->latest_code == code ? text->latest : NULL;
}

void error_end_job(struct rank *self, int status, const char *line)
{
    struct process *process = &self->process;

    /* A reduction's callback may run on another stack than the rank's, and cannot suspend there. */
    if (thread_running == &process->thread) {
        if (process->in_program)
            burst_end(process);
        processes_are_failing = true;
        thread_catch_up(&process->thread);
    }
    complain("rank %d: %s", process->index, line);
    world_on_fatal(process, status);
    stop(status);
}

static _Noreturn void end_with_error(struct rank *self, int code, const char *explanation)
{
    char meaning[MPI_MAX_ERROR_STRING];
    char line[2 * MPI_MAX_ERROR_STRING];

    error_code_describe(self, code, meaning, sizeof meaning);
    snprintf(line, sizeof line, "%s (%s)", explanation, meaning);
    error_end_job(self, EXIT_FAILURE, line);
}

/* MPI-4 moved these errors from MPI_COMM_WORLD to MPI_COMM_SELF. Programs expect either. */
static struct error_scope *scope_of_no_object(struct rank *self)
{
    if (self->phase != AFTER_INIT)
        return NULL;
    if (self->self_comm && self->self_comm->scope.handler)
        return &self->self_comm->scope;
    return self->world ? &self->world->scope : NULL;
}

void error_handle(struct rank *self, struct error_scope *scope, int code)
{
    const char *explanation = record_latest(self, code);

    if (!scope)
        scope = scope_of_no_object(self);

    const struct errhandler *handler = error_scope_handler(scope);
    if (scope && handler->function) {
        /* The four types of handler differ only in the type of handle that they point to. */
        MPI_Comm handle = scope->handle;
        ((MPI_Comm_errhandler_function *)handler->function)(&handle, &code);
    } else if (handler->handle != MPI_ERRORS_RETURN) {
        end_with_error(self, code, explanation);
    }
}

int error_raise(struct rank *self, int code)
{
    error_handle(self, self->call->scope, code);
    return code;
}
