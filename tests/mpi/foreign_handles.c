/*
 * A handle means nothing to another rank, and a partitioned request cannot be cancelled.
 * Ranks: 2
 * Not portable: among real processes, another rank's handle may be anything.
 */
#include "errors.h"

struct handles {
    MPI_Comm comm;
    MPI_Group group;
    MPI_Datatype type, kind;
    MPI_Op op;
    MPI_Request request;
    MPI_Win win;
    MPI_File file;
    MPI_Info info;
    MPI_Errhandler handler;
    MPI_Message message;
    MPI_Session session;
    MPI_Fint comm_in_fortran;
    int keyval;
};

static void combine(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
}

static void handle(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
}

static void create(struct handles *own)
{
    MPI_Comm_dup(MPI_COMM_WORLD, &own->comm);
    own->comm_in_fortran = MPI_Comm_c2f(own->comm);
    MPI_Comm_group(MPI_COMM_WORLD, &own->group);
    MPI_Type_dup(MPI_INT, &own->type);
    MPI_Type_create_f90_integer(9, &own->kind);
    MPI_Op_create(combine, 1, &own->op);
    MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &own->request);
    MPI_Mprobe(0, 0, MPI_COMM_SELF, &own->message, MPI_STATUS_IGNORE);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &own->win);
    MPI_File_open(MPI_COMM_WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                  &own->file);
    MPI_Info_create(&own->info);
    MPI_Comm_create_errhandler(handle, &own->handler);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &own->session);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &own->keyval, NULL);
}

static void use_theirs(struct handles *theirs)
{
    char text[MPI_MAX_ERROR_STRING];
    int number = 0, other = 0;

    EXPECT_ERROR(MPI_ERR_COMM, MPI_Comm_rank(theirs->comm, &number));
    MPI_Error_string(MPI_ERR_COMM, text, &number);
    EXPECT(strstr(text, rank ? "of rank 0" : "of rank 1"));
    EXPECT_ERROR(MPI_ERR_COMM, MPI_Barrier(MPI_Comm_f2c(theirs->comm_in_fortran)));
    EXPECT_ERROR(MPI_ERR_GROUP, MPI_Group_free(&theirs->group));
    EXPECT_ERROR(MPI_ERR_TYPE, MPI_Send(&number, 1, theirs->type, 0, 1, MPI_COMM_SELF));
    EXPECT_ERROR(MPI_ERR_OP, MPI_Reduce_local(&number, &other, 1, MPI_INT, theirs->op));
    EXPECT_ERROR(MPI_ERR_REQUEST, MPI_Wait(&theirs->request, MPI_STATUS_IGNORE));
    EXPECT_ERROR(MPI_ERR_REQUEST, MPI_Waitall(1, &theirs->request, MPI_STATUSES_IGNORE));
    EXPECT_ERROR(MPI_ERR_REQUEST, MPI_Mrecv(NULL, 0, MPI_INT, &theirs->message, MPI_STATUS_IGNORE));
    EXPECT_ERROR(MPI_ERR_WIN, MPI_Win_fence(0, theirs->win));
    EXPECT_ERROR(MPI_ERR_FILE, MPI_File_get_amode(theirs->file, &number));
    EXPECT_ERROR(MPI_ERR_INFO, MPI_Info_set(theirs->info, "key", "value"));
    EXPECT_ERROR(MPI_ERR_ERRHANDLER, MPI_Comm_set_errhandler(MPI_COMM_SELF, theirs->handler));
    EXPECT_ERROR(MPI_ERR_SESSION, MPI_Session_finalize(&theirs->session));
    EXPECT_ERROR(MPI_ERR_KEYVAL, MPI_Comm_set_attr(MPI_COMM_SELF, theirs->keyval, NULL));
    /* The types of Fortran's kinds are predefined. */
    EXPECT(MPI_Type_size(theirs->kind, &number) == MPI_SUCCESS && number == 4);
}

static void free_own(struct handles *own)
{
    EXPECT(MPI_Comm_free(&own->comm) == MPI_SUCCESS);
    EXPECT(MPI_Group_free(&own->group) == MPI_SUCCESS);
    EXPECT(MPI_Type_free(&own->type) == MPI_SUCCESS);
    EXPECT(MPI_Op_free(&own->op) == MPI_SUCCESS);
    EXPECT(MPI_Mrecv(NULL, 0, MPI_INT, &own->message, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    EXPECT(MPI_Wait(&own->request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    EXPECT(MPI_Win_free(&own->win) == MPI_SUCCESS);
    EXPECT(MPI_File_close(&own->file) == MPI_SUCCESS);
    EXPECT(MPI_Info_free(&own->info) == MPI_SUCCESS);
    EXPECT(MPI_Errhandler_free(&own->handler) == MPI_SUCCESS);
    EXPECT(MPI_Session_finalize(&own->session) == MPI_SUCCESS);
    EXPECT(MPI_Comm_free_keyval(&own->keyval) == MPI_SUCCESS);
}

/* MPICH 4.0 gives the same class. */
static void cancel_partitioned(void)
{
    int data[2] = {rank + 5, rank + 6};
    MPI_Request request;

    if (rank == 0)
        MPI_Psend_init_c(data, 2, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init_c(data, 2, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    EXPECT_ERROR(MPI_ERR_INTERN, MPI_Cancel(&request));
    if (rank == 0)
        MPI_Pready_range(0, 1, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(data[0] == 5 && data[1] == 6);
    MPI_Request_free(&request);
}

int main(void)
{
    struct handles own = {0}, theirs;

    join();
    let_errors_return();
    create(&own);
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, 1 - rank, 0, &theirs, sizeof theirs, MPI_BYTE,
                 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    use_theirs(&theirs);
    let_others_run();
    free_own(&own);
    cancel_partitioned();
    return MPI_Finalize();
}
