/* Communicators that have no parent, as the sessions model makes them. */
#include "base/map.h"
#include "mpi/calls/communicator.h"
#include "mpi/comm/hints.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"
#include "mpi/construct/intercomm.h"
#include "mpi/construct/sessions.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"

/* What both calls take. */
struct recipe {
    struct group_view *view;
    struct info *hints;
    int tag;
};

static int tag_of(const char *stringtag)
{
    uint64_t hash = 0;

    for (const char *letter = stringtag; *letter; letter++)
        hash = hash_word(hash + (unsigned char)*letter);
    return (int)(hash % LARGEST_TAG);
}

static int read_recipe(struct rank *self, const char *group_name, MPI_Group group,
                       const char *stringtag, MPI_Info info, struct recipe *recipe)
{
    int error = check_group_view(self, group_name, group, &recipe->view);

    if (!error)
        error = check_text(self, MPI_ERR_ARG, "stringtag", stringtag, MPI_MAX_STRINGTAG_LEN);
    if (!error)
        error = check_hints(self, "info", info, &recipe->hints);
    if (error)
        return error;
    if (group != MPI_GROUP_EMPTY &&
        group_rank(recipe->view->group, self->process.index) == MPI_UNDEFINED)
        return FAIL(self, MPI_ERR_GROUP, "the caller is not a member of %s", group_name);
    recipe->tag = tag_of(stringtag);
    return MPI_SUCCESS;
}

static struct comm *form(struct rank *self, const struct recipe *recipe, struct errhandler *handler)
{
    struct comm *comm = comm_form(self, NULL, recipe->tag, recipe->view->group, NULL);

    error_scope_set_handler(&comm->scope, handler);
    comm->session = session_hold(handle_object(recipe->view->session, HANDLE_SESSION));
    comm_take_hints(comm, recipe->hints);
    return comm;
}

int mpi_comm_create_from_group(struct rank *self, MPI_Group group, const char *stringtag,
                               MPI_Info info, struct errhandler *errhandler, MPI_Comm *newcomm)
{
    struct recipe recipe = {0};
    int error = offer_handler(self, errhandler, HANDLE_COMM);

    if (!error)
        error = read_recipe(self, "group", group, stringtag, info, &recipe);
    if (!error)
        error = check_pointer(self, "newcomm", newcomm);
    if (!error)
        *newcomm = comm_publish(group == MPI_GROUP_EMPTY ? NULL : form(self, &recipe, errhandler));
    return error;
}

/* These arguments matter only at the leader. */
static int reach_leader(struct rank *self, const struct recipe *recipe, MPI_Group remote_group,
                        int remote_leader, struct group **remote)
{
    struct group *expected = NULL;
    int error = check_group(self, "remote_group", remote_group, &expected);

    if (!error)
        error = check_rank(self, MPI_ERR_RANK, "remote_leader", remote_leader, expected->size);
    if (error)
        return error;

    int process = group_process(expected, remote_leader);
    if (group_rank(recipe->view->group, process) != MPI_UNDEFINED)
        return FAIL(self, MPI_ERR_RANK, "remote_leader is %d, a member of local_group",
                    remote_leader);

    const struct bridge bridge = bridge_to(self, process, recipe->tag);
    *remote = bridge_swap_groups(self, &bridge, recipe->view->group);
    return MPI_SUCCESS;
}

int mpi_intercomm_create_from_groups(struct rank *self, MPI_Group local_group, int local_leader,
                                     MPI_Group remote_group, int remote_leader,
                                     const char *stringtag, MPI_Info info,
                                     struct errhandler *errhandler, MPI_Comm *newintercomm)
{
    struct recipe recipe = {0};
    struct group *remote = NULL;
    struct comm *intercomm = NULL;
    int error = offer_handler(self, errhandler, HANDLE_COMM);

    if (!error)
        error = read_recipe(self, "local_group", local_group, stringtag, info, &recipe);
    if (!error)
        error = check_pointer(self, "newintercomm", newintercomm);
    if (error)
        return error;
    *newintercomm = MPI_COMM_NULL;
    if (local_group == MPI_GROUP_EMPTY || remote_group == MPI_GROUP_EMPTY)
        return MPI_SUCCESS;
    error = check_rank(self, MPI_ERR_RANK, "local_leader", local_leader, recipe.view->group->size);
    if (error)
        return error;

    struct comm *local = form(self, &recipe, errhandler);
    if (local->rank == local_leader)
        error = reach_leader(self, &recipe, remote_group, remote_leader, &remote);
    error = intercomm_form(self, local, local_leader, remote, error, &intercomm);
    comm_release(local);
    if (!error)
        comm_take_hints(intercomm, recipe.hints);
    *newintercomm = comm_publish(intercomm);
    return error;
}
