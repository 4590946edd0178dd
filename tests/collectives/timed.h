/*
 * Times one collective on some of the ranks, which must fill hosts of four in order. With the
 * options below, a step between hosts takes 100 us and 10 ns a byte, one within a host takes a
 * hundredth of that, and a send lasts until its message has arrived.
 *   --cfg=network/model:CM02 --cfg=network/crosstraffic:no --cfg=smpi/send-is-detached-thresh:0
 */
#ifndef ORRERY_TESTS_COLLECTIVES_TIMED_H
#define ORRERY_TESTS_COLLECTIVES_TIMED_H

#include "../mpi/times.h"

enum {
    CORES = 4,
    ENVELOPE = 16,
    MOST_RANKS = 256,
    KIB = 1024,
    MIB = KIB * KIB
};

typedef void collective(MPI_Comm comm, int bytes);

/* What lies on the critical path. */
struct path {
    double steps, bytes;
    double local_steps, local_bytes;
    double messages; /* each with its envelope; given if they outnumber the steps */
};

struct example {
    int line;
    collective *call;
    int hosts, per_host, bytes;
    struct path path;
    int calls_before;
};

#define EXAMPLE(function, host_count, ranks_per_host, n, ...)                                      \
    {                                                                                              \
        __LINE__, function, host_count, ranks_per_host, n, .path = __VA_ARGS__                     \
    }

static char *out, *in;
static int counts[MOST_RANKS], places[MOST_RANKS];
static MPI_Op users_op, ordered_op;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static inline void keep_right(void *left, void *right, int *length, MPI_Datatype *type)
{
    (void)left, (void)right, (void)length, (void)type;
}

/* Blocks of integers, so that their elements are fewer than their bytes. */
static inline int lay_out(int bytes)
{
    for (int i = 0; i < MOST_RANKS; i++) {
        counts[i] = bytes / (int)sizeof(int);
        places[i] = i * counts[i];
    }
    return counts[0];
}

static inline void finish(MPI_Request *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

#define CALL(name, ...)                                                                            \
    static inline void name(MPI_Comm comm, int n)                                                  \
    {                                                                                              \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        (void)n;                                                                                   \
        __VA_ARGS__;                                                                               \
        finish(&request);                                                                          \
    }

#define OCTET MPI_UNSIGNED_CHAR

CALL(barrier, MPI_Barrier(comm))
CALL(bcast, MPI_Bcast(in, n, OCTET, 0, comm))
CALL(bcast_from_1, MPI_Bcast(in, n, OCTET, 1, comm))
CALL(gather, MPI_Gather(out, n, OCTET, in, n, OCTET, 0, comm))
CALL(gatherv, MPI_Gatherv(out, lay_out(n), MPI_INT, in, counts, places, MPI_INT, 0, comm))
CALL(scatter, MPI_Scatter(out, n, OCTET, in, n, OCTET, 0, comm))
CALL(scatterv, MPI_Scatterv(out, counts, places, MPI_INT, in, lay_out(n), MPI_INT, 0, comm))
CALL(allgather, MPI_Allgather(out, n, OCTET, in, n, OCTET, comm))
CALL(allgatherv, MPI_Allgatherv(out, lay_out(n), MPI_INT, in, counts, places, MPI_INT, comm))
CALL(alltoall, MPI_Alltoall(out, n, OCTET, in, n, OCTET, comm))
CALL(alltoall_in_place, MPI_Alltoall(MPI_IN_PLACE, n, OCTET, in, n, OCTET, comm))
CALL(alltoallv, lay_out(n),
     MPI_Alltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, comm))
CALL(reduce, MPI_Reduce(out, in, n, OCTET, MPI_BOR, 0, comm))
CALL(reduce_to_1, MPI_Reduce(out, in, n, OCTET, MPI_BOR, 1, comm))
CALL(allreduce, MPI_Allreduce(out, in, n, OCTET, MPI_BOR, comm))
CALL(users_allreduce, MPI_Allreduce(out, in, n, OCTET, users_op, comm))
CALL(reduce_scatter, lay_out(n), MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_BOR, comm))
CALL(ordered_reduce_scatter, lay_out(n),
     MPI_Reduce_scatter(out, in, counts, MPI_INT, ordered_op, comm))
CALL(reduce_scatter_block, MPI_Reduce_scatter_block(out, in, n, OCTET, MPI_BOR, comm))
CALL(scan, MPI_Scan(out, in, n, OCTET, MPI_BOR, comm))
CALL(exscan, MPI_Exscan(out, in, n, OCTET, MPI_BOR, comm))
CALL(iallreduce, MPI_Iallreduce(out, in, n, OCTET, MPI_BOR, comm, &request))
CALL(ialltoall, MPI_Ialltoall(out, n, OCTET, in, n, OCTET, comm, &request))
CALL(ibcast, MPI_Ibcast(in, n, OCTET, 0, comm, &request))
CALL(duplicate, MPI_Comm_dup(comm, &comm), MPI_Comm_free(&comm))

static inline void alltoallw(MPI_Comm comm, int bytes)
{
    MPI_Datatype types[MOST_RANKS];

    for (int i = 0; i < MOST_RANKS; i++) {
        counts[i] = bytes;
        places[i] = i * bytes;
        types[i] = OCTET;
    }
    MPI_Alltoallw(out, counts, places, types, in, counts, places, types, comm);
}

static inline double time_on(MPI_Comm comm, const struct example *example)
{
    int ranks = example->hosts * example->per_host;

    out = calloc(ranks, example->bytes + 1);
    in = calloc(ranks, example->bytes + 1);
    for (int i = 0; i < example->calls_before; i++)
        MPI_Barrier(comm);
    line_up();
    example->call(comm, example->bytes);
    free(out);
    free(in);
    MPI_Comm_free(&comm);
    return (MPI_Wtime() - origin) * 1e6;
}

static inline int holds(const struct example *example)
{
    const struct path *path = &example->path;
    int takes_part = rank / CORES < example->hosts && rank % CORES < example->per_host;
    MPI_Comm comm = MPI_COMM_NULL;
    double found = 0;
    double bytes = path->bytes + ENVELOPE * fmax(path->steps, path->messages);
    double local_bytes = path->local_bytes + ENVELOPE * path->local_steps;
    double wanted = 100 * path->steps + bytes / 100 + path->local_steps + local_bytes / 1e4;

    MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, 0, &comm);
    if (takes_part)
        found = time_on(comm, example);
    else
        line_up();
    line_up();
    MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (fabs(found - wanted) <= 0.01 + wanted / 1000)
        return 1;
    if (rank == 0)
        fprintf(stderr, "line %d: %.3f us, and not %.3f\n", example->line, found, wanted);
    return 0;
}

static inline int try_examples(const struct example *examples, size_t count)
{
    size_t held = 0;

    join();
    MPI_Op_create(keep_right, 1, &users_op);
    MPI_Op_create(keep_right, 0, &ordered_op);
    for (size_t i = 0; i < count; i++)
        held += holds(&examples[i]);
    EXPECT(rank > 0 || held == count);
    MPI_Op_free(&users_op);
    MPI_Op_free(&ordered_op);
    return MPI_Finalize();
}

#endif
