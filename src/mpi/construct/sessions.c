#include "mpi/construct/sessions.h"

#include "base/memory.h"
#include "mpi/calls/session.h"
#include "mpi/comm/hints.h"
#include "mpi/core/job.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"
#include "mpi/p2p/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    SET_WORLD,
    SET_SELF,
    SETS
};

static const char *const set_names[SETS] = {"mpi://WORLD", "mpi://SELF"};

struct group *process_set_named(const struct rank *self, const char *name)
{
    if (strcasecmp(name, set_names[SET_WORLD]) == 0)
        return group_hold(self->job->group);
    if (strcasecmp(name, set_names[SET_SELF]) == 0)
        return group_of_range(self->process.index, 1);
    return NULL;
}

int offer_handler(struct rank *self, struct errhandler *handler, enum handle_kind kind)
{
    int error = check_errhandler_suits(self, handler, kind);

    if (error)
        return error;

    /* It is read only as this call ends, so the handler need not be held. */
    struct error_scope *scope = rank_part(self, PART_SESSIONS, sizeof *scope);
    void *no_object = kind == HANDLE_COMM ? (void *)MPI_COMM_NULL : (void *)MPI_SESSION_NULL;
    *scope = (struct error_scope){no_object, handler, kind};
    error_offer_scope(self, scope);
    return MPI_SUCCESS;
}

static int choose_thread_level(struct rank *self, const struct info *hints, const char **level)
{
    static const char *const levels[] = {"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED",
                                         "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"};
    const char *wanted = info_get(hints, "thread_level");

    for (size_t i = 0; i < LENGTH_OF(levels); i++) {
        *level = levels[i];
        if (wanted && strcmp(wanted, levels[i]) == 0)
            return MPI_SUCCESS;
    }
    if (wanted)
        return FAIL(self, MPI_ERR_INFO_VALUE, "thread_level is '%s', which is no level", wanted);
    return MPI_SUCCESS;
}

int mpi_session_init(struct rank *self, MPI_Info info, struct errhandler *errhandler,
                     MPI_Session *session)
{
    struct info *hints = NULL;
    const char *level = NULL;
    int error = offer_handler(self, errhandler, HANDLE_SESSION);

    if (!error)
        error = check_hints(self, "info", info, &hints);
    if (!error)
        error = check_pointer(self, "session", session);
    if (!error)
        error = choose_thread_level(self, hints, &level);
    if (error)
        return error;

    struct session *created = allocate(1, sizeof *created);
    *session = handle_create(HANDLE_SESSION, created);
    *created = (struct session){.scope = {*session, errhandler_hold(errhandler), HANDLE_SESSION},
                                .references = 1,
                                .thread_level = level};
    self->users++;
    return MPI_SUCCESS;
}

int mpi_session_finalize(struct rank *self, struct session *session)
{
    int error = session->buffer ? bsend_flush(self, session->buffer, NULL) : MPI_SUCCESS;

    if (error)
        return error;
    handle_destroy(session->scope.handle);
    session->scope.handle = MPI_SESSION_NULL;
    session_release(session);
    self->users--;
    return MPI_SUCCESS;
}

int mpi_session_get_info(struct rank *self, struct session *session, MPI_Info *info_used)
{
    struct info *info = hints_create();

    (void)self;
    info_set(info, "thread_level", session->thread_level);
    *info_used = info_publish(info);
    return MPI_SUCCESS;
}

int mpi_session_get_num_psets(struct rank *self, struct session *session, int *npset_names)
{
    (void)self;
    (void)session;
    *npset_names = SETS;
    return MPI_SUCCESS;
}

int mpi_session_get_nth_pset(struct rank *self, struct session *session, int n, int *pset_len,
                             char *pset_name)
{
    int error = check_natural(self, "pset_len", *pset_len);

    (void)session;
    if (!error)
        error = check_array(self, "pset_name", pset_name, *pset_len);
    if (error)
        return error;
    if (n >= SETS)
        return FAIL(self, MPI_ERR_ARG, "n is %d, but the process sets are 0 to %d", n, SETS - 1);
    *pset_len = snprintf(pset_name, (size_t)*pset_len, "%s", set_names[n]) + 1;
    return MPI_SUCCESS;
}

static int find_set(struct rank *self, const char *name, struct group **set)
{
    *set = process_set_named(self, name);
    if (!*set)
        return FAIL(self, MPI_ERR_ARG, "pset_name is '%s', but the process sets are %s and %s",
                    name, set_names[SET_WORLD], set_names[SET_SELF]);
    return MPI_SUCCESS;
}

int mpi_session_get_pset_info(struct rank *self, struct session *session, const char *pset_name,
                              MPI_Info *info)
{
    struct group *set = NULL;
    int error = find_set(self, pset_name, &set);

    (void)session;
    if (error)
        return error;

    struct info *facts = info_create();
    char *size = format_text("%d", set->size);
    info_set(facts, "mpi_size", size);
    *info = info_publish(facts);
    free(size);
    group_release(set);
    return MPI_SUCCESS;
}

int mpi_group_from_session_pset(struct rank *self, struct session *session, const char *pset_name,
                                MPI_Group *newgroup)
{
    struct group *set = NULL;
    int error = find_set(self, pset_name, &set);

    if (error)
        return error;
    *newgroup = group_publish_in(set, session->scope.handle);
    group_release(set);
    return MPI_SUCCESS;
}

int mpi_session_attach_buffer(struct rank *self, struct session *session, void *buffer,
                              MPI_Count size)
{
    return bsend_attach(self, &session->buffer, buffer, size);
}

int mpi_session_detach_buffer(struct rank *self, struct session *session, void *buffer_addr,
                              MPI_Count *size)
{
    return bsend_detach(self, &session->buffer, buffer_addr, size);
}

int mpi_session_flush_buffer(struct rank *self, struct session *session)
{
    return bsend_flush(self, session->buffer, NULL);
}

int mpi_session_iflush_buffer(struct rank *self, struct session *session, MPI_Request *request)
{
    return bsend_flush(self, session->buffer, request);
}
