#include "mpi/comm/session.h"

#include "mpi/comm/part.h"
#include "mpi/objects/errhandler.h"

#include <stdlib.h>

struct session *session_hold(struct session *session)
{
    if (session)
        session->references++;
    return session;
}

void session_release(struct session *session)
{
    if (!session || --session->references > 0)
        return;
    errhandler_release(session->scope.handler);
    comm_part_release(session->buffer);
    free(session);
}

int check_session(struct rank *self, const char *name, MPI_Session handle, struct session **session)
{
    *session = handle_object(handle, HANDLE_SESSION);
    if (!*session)
        return FAIL_HANDLE(self, MPI_ERR_SESSION, name, handle, "session");
    error_offer_scope(self, &(*session)->scope);
    return MPI_SUCCESS;
}
