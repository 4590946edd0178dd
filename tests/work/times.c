/*
 * What work inside MPI costs, against times worked by hand. The network is free.
 *
 * Ranks: 2
 * Options: --cfg=network/model:ideal --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0
 *   --cfg=orrery/copy-bandwidth:1GBps --cfg=orrery/piece-time:10ns
 *   --cfg=orrery/reduce-bandwidth:500MBps --cfg=precision/timing:1e-12
 *   --cfg=smpi/allreduce:rdb
 * Not portable: it checks simulated times.
 */
#include <math.h>
#include <mpi.h>
#include <smpi/smpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 1000,
    STRIDE = 16
};

/* Of COUNT doubles, in microseconds. Each piece of a column wastes a line of 64 bytes. */
static const double COPY = 8, FOLD = 16, PACK = 10 + 8 + 64, PACK_CLOSE = 10 + 8 + 8;
static const double CONVERT = 10 + 8, DECLARED = 100;

static int rank, failures;
static double started;
static double *wide, *narrow, *other;
static MPI_Datatype column;

static void begin(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    started = MPI_Wtime();
}

static double elapsed(void)
{
    return 1e6 * (MPI_Wtime() - started);
}

/* Then begins again. */
static void took(const char *what, double on_first, double on_second)
{
    double expected = rank == 0 ? on_first : on_second;

    if (fabs(elapsed() - expected) > 1e-3) {
        printf("rank %d: %s took %.4f us, not %.4f\n", rank, what, elapsed(), expected);
        failures++;
    }
    begin();
}

static MPI_Datatype committed_vector(int count, int length, int stride)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;

    MPI_Type_vector(count, length, stride, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void pass(int send_count, MPI_Datatype send_type, int count, MPI_Datatype type)
{
    if (rank == 0)
        MPI_Send(wide, send_count, send_type, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(wide, count, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void messages(void)
{
    MPI_Datatype close = committed_vector(COUNT, 1, 2);
    MPI_Datatype row = committed_vector(1, COUNT, 2 * COUNT);
    MPI_Datatype padded_row = MPI_DATATYPE_NULL;

    MPI_Type_create_resized(row, 0, 16 * (MPI_Aint)COUNT, &padded_row);
    MPI_Type_commit(&padded_row);
    pass(COUNT, MPI_DOUBLE, COUNT, MPI_DOUBLE);
    took("a contiguous message", 0, 0);
    pass(1, padded_row, 1, padded_row);
    took("one run of a type with padding", 0, 0);
    pass(1, column, COUNT, MPI_DOUBLE);
    took("packing", PACK, PACK);
    pass(1, close, COUNT, MPI_DOUBLE);
    took("packing with a short stride", PACK_CLOSE, PACK_CLOSE);
    pass(COUNT, MPI_DOUBLE, 1, column);
    took("unpacking", 0, PACK);
    pass(COUNT / 2, MPI_DOUBLE, 1, column);
    took("unpacking a short message", 0, PACK / 2);
    pass(1, column, 1, column);
    took("packing and unpacking", PACK, 2 * PACK);
    MPI_Send(wide, 1, column, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    took("a message for nobody", 0, 0);
    MPI_Type_free(&close);
    MPI_Type_free(&row);
    MPI_Type_free(&padded_row);
}

static void exchanges(void)
{
    MPI_Request requests[2];
    MPI_Comm world = MPI_COMM_WORLD;
    int peer = 1 - rank;

    MPI_Irecv(wide + 1, 1, column, peer, 0, world, &requests[0]);
    MPI_Isend(narrow, COUNT, MPI_DOUBLE, peer, 0, world, &requests[1]);
    smpi_execute_flops(1e6);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    took("unpacking after computation", 1000 + PACK, 1000 + PACK);
    MPI_Sendrecv_replace(narrow, COUNT, MPI_DOUBLE, peer, 0, peer, 0, world, MPI_STATUS_IGNORE);
    took("MPI_Sendrecv_replace", COPY, COPY);
    MPI_Sendrecv_replace(wide, 1, column, peer, 0, peer, 0, world, MPI_STATUS_IGNORE);
    took("MPI_Sendrecv_replace of a column", 2 * PACK, 2 * PACK);
    MPI_Sendrecv(narrow, COUNT, MPI_DOUBLE, rank, 0, other, COUNT, MPI_DOUBLE, rank, 0, world,
                 MPI_STATUS_IGNORE);
    took("an exchange with oneself", COPY, COPY);
    MPI_Bsend(narrow, COUNT, MPI_DOUBLE, peer, 0, world);
    MPI_Recv(other, COUNT, MPI_DOUBLE, peer, 0, world, MPI_STATUS_IGNORE);
    took("MPI_Bsend", COPY, COPY);
}

static void partitions(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    if (rank == 0)
        MPI_Psend_init(wide, 1, 1, column, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(wide, 1, 1, column, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0)
        MPI_Pready(0, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    took("a partition", PACK, 2 * PACK);
    MPI_Request_free(&request);
}

static void local_calls(void)
{
    int position = 0;
    MPI_Aint external_position = 0;

    MPI_Pack(wide, 1, column, narrow, 8 * COUNT, &position, MPI_COMM_WORLD);
    took("MPI_Pack", PACK, PACK);
    position = 0;
    MPI_Unpack(narrow, 8 * COUNT, &position, other, COUNT, MPI_DOUBLE, MPI_COMM_WORLD);
    took("MPI_Unpack of contiguous data", COPY, COPY);
    MPI_Pack_external("external32", other, COUNT, MPI_DOUBLE, narrow, 8 * (MPI_Aint)COUNT,
                      &external_position);
    took("MPI_Pack_external", CONVERT, CONVERT);
    MPI_Reduce_local(narrow, other, COUNT, MPI_DOUBLE, MPI_MAX);
    took("MPI_Reduce_local", FOLD, FOLD);
}

static void collectives(void)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Request requests[2];

    MPI_Allreduce(narrow, other, COUNT, MPI_DOUBLE, MPI_MAX, world);
    took("MPI_Allreduce", COPY + FOLD, COPY + FOLD);
    MPI_Allreduce(MPI_IN_PLACE, other, COUNT, MPI_DOUBLE, MPI_MAX, world);
    took("MPI_Allreduce in place", FOLD, FOLD);
    MPI_Allgather(narrow, COUNT, MPI_DOUBLE, other, COUNT, MPI_DOUBLE, MPI_COMM_SELF);
    took("a rank's own block", COPY, COPY);
    MPI_Bcast(wide, 1, column, 0, world);
    took("MPI_Bcast of a column", PACK, 2 * PACK);

    MPI_Iallreduce(MPI_IN_PLACE, other, COUNT, MPI_DOUBLE, MPI_MAX, world, &requests[0]);
    smpi_execute_flops(1e6);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    took("an operator behind computation", 1000 + FOLD, 1000 + FOLD);
    MPI_Iallreduce(MPI_IN_PLACE, other, COUNT, MPI_DOUBLE, MPI_MAX, world, &requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, narrow, COUNT, MPI_DOUBLE, MPI_MAX, world, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    took("two operators on one core", 2 * FOLD, 2 * FOLD);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the standard's prototype
static void declare_work(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
    smpi_execute_flops(1e3 * DECLARED);
}

static void users_operator(void)
{
    MPI_Op op = MPI_OP_NULL;

    MPI_Op_create(declare_work, 1, &op);
    if (rank == 1)
        smpi_execute_flops(1e6);
    MPI_Allreduce(MPI_IN_PLACE, other, COUNT, MPI_DOUBLE, op, MPI_COMM_WORLD);
    took("an operator that declares work", 1000 + FOLD + DECLARED, 1000 + FOLD + DECLARED);
    MPI_Op_free(&op);
}

static void one_sided(void)
{
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create(wide, 8 * (MPI_Aint)COUNT * STRIDE, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    begin();
    if (rank == 0)
        MPI_Put(narrow, COUNT, MPI_DOUBLE, 1, 0, COUNT, MPI_DOUBLE, win);
    MPI_Win_fence(0, win);
    took("a contiguous put", 0, 0);
    if (rank == 0)
        MPI_Put(wide, 1, column, 1, 0, 1, column, win);
    MPI_Win_fence(0, win);
    took("a put of a column", 2 * PACK, 2 * PACK);
    if (rank == 0)
        MPI_Get(wide, 1, column, 1, 0, 1, column, win);
    MPI_Win_fence(0, win);
    took("a get of a column", 2 * PACK, 2 * PACK);
    MPI_Put(narrow, COUNT, MPI_DOUBLE, rank, 0, COUNT, MPI_DOUBLE, win);
    MPI_Win_fence(0, win);
    took("a put to oneself", COPY, COPY);
    MPI_Accumulate(narrow, COUNT, MPI_DOUBLE, 1, 0, COUNT, MPI_DOUBLE, MPI_MAX, win);
    MPI_Win_fence(0, win);
    took("two accumulations at one target", 2 * FOLD, 2 * FOLD);
    MPI_Win_free(&win);
    begin();
}

static void files(void)
{
    MPI_File file = MPI_FILE_NULL;
    double plain = 0;

    MPI_File_open(MPI_COMM_SELF, rank == 0 ? "first" : "second", MPI_MODE_CREATE | MPI_MODE_RDWR,
                  MPI_INFO_NULL, &file);
    begin();
    MPI_File_write_at(file, 0, narrow, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    plain = elapsed();
    begin();
    MPI_File_write_at(file, 0, wide, 1, column, MPI_STATUS_IGNORE);
    took("writing a column", plain + PACK, plain + PACK);
    MPI_File_set_view(file, 0, MPI_DOUBLE, MPI_DOUBLE, "external32", MPI_INFO_NULL);
    begin();
    MPI_File_write_at(file, 0, narrow, COUNT, MPI_DOUBLE, MPI_STATUS_IGNORE);
    took("writing external32", plain + CONVERT, plain + CONVERT);
    MPI_File_close(&file);
}

static void check_all(double *memory)
{
    narrow = memory;
    other = narrow + COUNT;
    wide = other + COUNT;
    begin();
    messages();
    exchanges();
    partitions();
    local_calls();
    collectives();
    one_sided();
    files();
}

int main(int argc, char **argv)
{
    const size_t size = sizeof(double) * COUNT * (STRIDE + 2);

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    column = committed_vector(COUNT, 1, STRIDE);

    double *own = calloc(1, size);
    check_all(own);
    begin();
    users_operator();
    free(own);

    double *folded = SMPI_SHARED_MALLOC(size);
    check_all(folded);
    SMPI_SHARED_FREE(folded);
    MPI_Type_free(&column);
    MPI_Finalize();
    return failures != 0;
}
