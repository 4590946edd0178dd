#include "mpi/tool/tool.h"

#include "mpi/calls/tool.h"

#include <stdio.h>
#include <string.h>

/* How many more times MPI_T_init_thread was called than MPI_T_finalize. */
static int *users_of(struct rank *self)
{
    return rank_part(self, PART_TOOL, sizeof(int));
}

int check_tool_initialized(struct rank *self)
{
    return *users_of(self) > 0 ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

void tool_give_text(const char *text, char *buffer, int *length)
{
    if (!length)
        return;
    if (buffer && *length > 0) {
        snprintf(buffer, (size_t)*length, "%s", text);
        text = buffer;
    }
    *length = (int)strlen(text) + 1;
}

int mpi_t_init_thread(struct rank *self, int required, int *provided)
{
    ++*users_of(self);
    *provided = required < MPI_THREAD_MULTIPLE ? required : MPI_THREAD_MULTIPLE;
    return MPI_SUCCESS;
}

int mpi_t_finalize(struct rank *self)
{
    --*users_of(self);
    return MPI_SUCCESS;
}

int mpi_t_count_none(struct rank *self, int *count)
{
    (void)self;
    *count = 0;
    return MPI_SUCCESS;
}

int mpi_t_refuse(struct rank *self, int error)
{
    (void)self;
    return error;
}

/* With no variable to put in it, a session is only a handle that belongs to a rank. */
int mpi_t_pvar_session_create(struct rank *self, MPI_T_pvar_session *session)
{
    *session = handle_create(HANDLE_TOOL_SESSION, self);
    return MPI_SUCCESS;
}

static bool is_session(const struct rank *self, MPI_T_pvar_session session)
{
    return handle_object(session, HANDLE_TOOL_SESSION) == self;
}

int mpi_t_pvar_session_free(struct rank *self, MPI_T_pvar_session *session)
{
    if (!is_session(self, *session))
        return MPI_T_ERR_INVALID_SESSION;
    handle_destroy(*session);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

int mpi_t_refuse_in_session(struct rank *self, MPI_T_pvar_session session, int error)
{
    return is_session(self, session) ? error : MPI_T_ERR_INVALID_SESSION;
}

int mpi_t_pvar_control(struct rank *self, MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    if (!is_session(self, session))
        return MPI_T_ERR_INVALID_SESSION;
    return handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE;
}
