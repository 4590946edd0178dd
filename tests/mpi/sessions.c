/*
 * The sessions model, with no MPI_Init.
 * Ranks: 2 7
 */
#include "errors.h"

static MPI_Group set_named(MPI_Session session, const char *name)
{
    MPI_Group group = MPI_GROUP_NULL;

    EXPECT(MPI_Group_from_session_pset(session, name, &group) == MPI_SUCCESS);
    return group;
}

static int sum_of_ranks(MPI_Comm comm)
{
    int sum = -1;

    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
    return sum;
}

static void list_sets(MPI_Session session)
{
    char text[MPI_MAX_PSET_NAME_LEN];
    MPI_Info info = MPI_INFO_NULL;
    int value = 0;

    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &value);
    EXPECT(value == 2);
    value = 7;
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &value, text);
#ifndef MPICH /* which does not give back the whole length */
    EXPECT(value == sizeof "mpi://WORLD" && strcmp(text, "mpi://") == 0);
#endif
    MPI_Session_get_pset_info(session, "mpi://WORLD", &info);
    MPI_Info_get(info, "mpi_size", sizeof text - 1, text, &value);
    EXPECT(value && strtol(text, NULL, 10) == size);
    MPI_Info_free(&info);
}

static void join_first_to_rest(MPI_Group all)
{
    MPI_Group sides[2];
    MPI_Comm both = MPI_COMM_NULL;

    MPI_Group_incl(all, 1, (int[]){0}, &sides[0]);
    MPI_Group_difference(all, sides[0], &sides[1]);
    MPI_Intercomm_create_from_groups(sides[rank > 0], 0, sides[rank == 0], 0, "both", MPI_INFO_NULL,
                                     MPI_ERRORS_RETURN, &both);
    EXPECT(sum_of_ranks(both) == (rank == 0 ? size * (size - 1) / 2 : 0));
    MPI_Comm_disconnect(&both);
    MPI_Group_free(&sides[0]);
    MPI_Group_free(&sides[1]);
}

#if MPI_VERSION >= 5
static void send_through_buffer(MPI_Session session, MPI_Comm comm)
{
    static char buffer[MPI_BSEND_OVERHEAD + sizeof(int)];
    void *detached = NULL;
    int value = 0;

    EXPECT_ERROR(MPI_ERR_BUFFER, MPI_Bsend(&rank, 1, MPI_INT, rank, 0, comm));
    MPI_Session_attach_buffer(session, buffer, sizeof buffer);
    EXPECT(MPI_Bsend(&size, 1, MPI_INT, rank, 0, comm) == MPI_SUCCESS);
    MPI_Recv(&value, 1, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
    EXPECT(value == size);
    MPI_Session_detach_buffer(session, &detached, &value);
    EXPECT(detached == buffer && value == sizeof buffer);
}
#endif

static void misuse(MPI_Session session)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm comm = MPI_COMM_NULL;

    EXPECT_ERROR(MPI_ERR_ARG, MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, NULL));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Group_from_session_pset(session, "mpi://MOON", &group));
    EXPECT_ERROR(MPI_ERR_GROUP, MPI_Comm_create_from_group(MPI_GROUP_NULL, "none", MPI_INFO_NULL,
                                                           MPI_ERRORS_RETURN, &comm));
}

static void use_session(void)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm copy = MPI_COMM_NULL;

    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);

    MPI_Group all = set_named(session, "mpi://WORLD");
    MPI_Group_rank(all, &rank);
    MPI_Group_size(all, &size);
    list_sets(session);
#ifndef MPICH /* which ignores the handlers that these calls are given */
    misuse(session);
#endif
    MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_free(&comm);
    EXPECT(sum_of_ranks(copy) == size * (size - 1) / 2);
#if MPI_VERSION >= 5
    send_through_buffer(session, copy);
#endif
    join_first_to_rest(all);
    MPI_Comm_disconnect(&copy);
    MPI_Group_free(&all);
    MPI_Session_finalize(&session);
    EXPECT(session == MPI_SESSION_NULL);
}

int main(void)
{
    int flag = 1;

    use_session();
#ifndef MPICH /* which crashes when it starts again */
    use_session();
#endif
    MPI_Initialized(&flag);
    EXPECT(!flag);
    return 0;
}
