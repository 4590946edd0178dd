/*
 * Which collectives refuse one buffer for both sides. MPICH must refuse the same ones.
 *
 * Ranks: 3 1
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_RANKS = 3
};

static int rank, size, failures;
static int data[4 * MOST_RANKS];
static const int ones[] = {1, 1, 1}, other_ones[] = {1, 1, 1}, zeros[] = {0, 0, 0};
static const int places[] = {0, 1, 2}, later_places[] = {4, 5, 6};
static const int offsets[] = {0, 4, 8}, later_offsets[] = {16, 20, 24};
static MPI_Request request = MPI_REQUEST_NULL;

static void expect(bool is_refused, const char *call, int error)
{
    int class = MPI_SUCCESS;

    MPI_Error_class(error, &class);
    if (rank == 0)
        printf("%.*s: %s\n", (int)strcspn(call, "("), call,
               class == MPI_ERR_BUFFER ? "refused" : "accepted");
    if (class != (is_refused ? MPI_ERR_BUFFER : MPI_SUCCESS)) {
        fprintf(stderr, "rank %d: %s gave class %d\n", rank, call, class);
        failures++;
    }
}

#define REFUSED(call) expect(true, #call, call)
#define ACCEPTED(call) expect(false, #call, call)

#define REFUSED_IN_ALL_FORMS(blocking, nonblocking, ...)                                           \
    do {                                                                                           \
        REFUSED(blocking(__VA_ARGS__));                                                            \
        REFUSED(nonblocking(__VA_ARGS__, &request));                                               \
        REFUSED(blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &request));                            \
    } while (0)

static void reductions(MPI_Comm comm)
{
    REFUSED_IN_ALL_FORMS(MPI_Allreduce, MPI_Iallreduce, data, data, 1, MPI_INT, MPI_SUM, comm);
    REFUSED_IN_ALL_FORMS(MPI_Reduce, MPI_Ireduce, data, data, 1, MPI_INT, MPI_SUM, rank, comm);
    REFUSED_IN_ALL_FORMS(MPI_Scan, MPI_Iscan, data, data, 1, MPI_INT, MPI_SUM, comm);
    REFUSED_IN_ALL_FORMS(MPI_Exscan, MPI_Iexscan, data, data, 1, MPI_INT, MPI_SUM, comm);
    REFUSED_IN_ALL_FORMS(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, data, data, 1,
                         MPI_INT, MPI_SUM, comm);
    /* Also on the ranks that get nothing. */
    REFUSED(MPI_Reduce_scatter(data, data, (int[]){1, 0, 0}, MPI_INT, MPI_SUM, comm));
    ACCEPTED(MPI_Reduce_scatter(data, data, zeros, MPI_INT, MPI_SUM, comm));
    ACCEPTED(MPI_Allreduce(data, data, 0, MPI_INT, MPI_SUM, comm));
    ACCEPTED(MPI_Reduce(data, rank == 0 ? data + 1 : data, 1, MPI_INT, MPI_SUM, 0, comm));
}

static void own_blocks(MPI_Comm comm)
{
    int *own = data + rank;
    int *apart = data + 8;

    REFUSED_IN_ALL_FORMS(MPI_Gather, MPI_Igather, own, 1, MPI_INT, data, 1, MPI_INT, rank, comm);
    REFUSED_IN_ALL_FORMS(MPI_Scatter, MPI_Iscatter, data, 1, MPI_INT, own, 1, MPI_INT, rank, comm);
    REFUSED_IN_ALL_FORMS(MPI_Allgather, MPI_Iallgather, own, 1, MPI_INT, data, 1, MPI_INT, comm);
    REFUSED_IN_ALL_FORMS(MPI_Gatherv, MPI_Igatherv, own + 4, 1, MPI_INT, data, ones, later_places,
                         MPI_INT, rank, comm);
    REFUSED_IN_ALL_FORMS(MPI_Scatterv, MPI_Iscatterv, data, ones, places, MPI_INT, own, 1, MPI_INT,
                         rank, comm);
    REFUSED_IN_ALL_FORMS(MPI_Allgatherv, MPI_Iallgatherv, own, 1, MPI_INT, data, ones, places,
                         MPI_INT, comm);
    ACCEPTED(MPI_Gather(rank == 0 ? apart : own, 1, MPI_INT, data, 1, MPI_INT, 0, comm));
    ACCEPTED(MPI_Scatter(data, 1, MPI_INT, rank == 0 ? apart : own, 1, MPI_INT, 0, comm));
    ACCEPTED(MPI_Allgather(data, 0, MPI_INT, data, 0, MPI_INT, comm));
    ACCEPTED(MPI_Allgatherv(data, 0, MPI_INT, data, zeros, zeros, MPI_INT, comm));
    ACCEPTED(MPI_Allgatherv(data, 1, MPI_INT, data, ones, later_places, MPI_INT, comm));
}

static MPI_Datatype absolute_type(const int *address)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Aint place = 0;

    MPI_Get_address(address, &place);
    MPI_Type_create_hindexed_block(1, 1, &place, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void all_to_all(MPI_Comm comm)
{
    const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Datatype from = absolute_type(data);
    MPI_Datatype to = absolute_type(data + 4);

    REFUSED_IN_ALL_FORMS(MPI_Alltoall, MPI_Ialltoall, data, 1, MPI_INT, data, 1, MPI_INT, comm);
    REFUSED_IN_ALL_FORMS(MPI_Alltoallv, MPI_Ialltoallv, data, ones, places, MPI_INT, data, ones,
                         places, MPI_INT, comm);
    REFUSED_IN_ALL_FORMS(MPI_Alltoallw, MPI_Ialltoallw, data, ones, offsets, types, data, ones,
                         offsets, types, comm);
    REFUSED(MPI_Alltoallv(data, zeros, zeros, MPI_INT, data, zeros, zeros, MPI_INT, comm));
    REFUSED(MPI_Alltoall(MPI_BOTTOM, 1, from, MPI_BOTTOM, 1, from, comm));
    REFUSED(MPI_Allreduce(MPI_BOTTOM, MPI_BOTTOM, 1, MPI_INT, MPI_SUM, comm));
    ACCEPTED(MPI_Alltoall(data, 0, MPI_INT, data, 0, MPI_INT, comm));
    ACCEPTED(MPI_Alltoall(MPI_BOTTOM, 1, from, MPI_BOTTOM, 1, to, comm));
    ACCEPTED(MPI_Allgather(MPI_BOTTOM, 1, from, MPI_BOTTOM, 1, to, comm));
    ACCEPTED(
        MPI_Alltoallv(data, ones, places, MPI_INT, data, other_ones, later_places, MPI_INT, comm));
    ACCEPTED(
        MPI_Alltoallw(data, ones, offsets, types, data, other_ones, later_offsets, types, comm));
    MPI_Type_free(&from);
    MPI_Type_free(&to);
}

static void neighbours(MPI_Comm comm)
{
    MPI_Comm line = MPI_COMM_NULL;

    MPI_Cart_create(comm, 1, &size, (int[]){0}, 0, &line);
    ACCEPTED(MPI_Neighbor_alltoall(data, 1, MPI_INT, data, 1, MPI_INT, line));
    MPI_Comm_free(&line);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    reductions(MPI_COMM_WORLD);
    own_blocks(MPI_COMM_WORLD);
    all_to_all(MPI_COMM_WORLD);
    neighbours(MPI_COMM_WORLD);
    MPI_Finalize();
    return failures != 0;
}
