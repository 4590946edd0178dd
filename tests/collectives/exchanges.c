/* exchanges alltoall|allgather|mismatch: checks the data of every form of the call. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORDS = 3,
    MOST_RANKS = 300,
    UNTOUCHED = -1
};

enum form {
    PLAIN,
    IN_PLACE,
    LISTED,    /* equal blocks, in reverse order */
    TYPED,     /* the same, by Alltoallw */
    IRREGULAR, /* the same, but rank 1 has a shorter one for rank 2 */
    FORMS
};

enum mode {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    MODES
};

/* Globals are swapped between ranks, and so are the harder to reach. */
static int sent[MOST_RANKS * WORDS], received[2 * MOST_RANKS * WORDS];
static int send_counts[MOST_RANKS], counts[MOST_RANKS], places[MOST_RANKS];
static int rank, size, turn;
static bool gathers;

static int word(int from, int to, int index)
{
    return ((turn * MOST_RANKS + from) * MOST_RANKS + (gathers ? 0 : to)) * WORDS + index;
}

static int count_of(enum form form, int from, int to)
{
    return WORDS - (form == IRREGULAR && from == 1 && (gathers || to == 2));
}

static void lay_out(enum form form)
{
    for (int peer = 0; peer < size; peer++) {
        send_counts[peer] = count_of(form, rank, peer);
        counts[peer] = count_of(form, peer, rank);
        places[peer] = (form >= LISTED ? size - 1 - peer : peer) * WORDS;
    }
}

static void fill(enum form form, size_t spacing)
{
    turn++;
    memset(received, UNTOUCHED, sizeof received);
    for (int peer = 0; peer < size; peer++) {
        for (int i = 0; i < WORDS; i++) {
            sent[places[peer] + i] = word(rank, peer, i);
            if (form == IN_PLACE && (!gathers || peer == rank))
                received[spacing * (places[peer] + i)] = word(rank, peer, i);
        }
    }
    usleep((rank * 7 + turn) % 5);
}

static void check(enum form form, enum mode mode, size_t spacing)
{
    for (int peer = 0; peer < size; peer++) {
        for (int i = 0; i < WORDS; i++) {
            const int *cell = &received[spacing * (places[peer] + i)];

            if (cell[0] == (i < counts[peer] ? word(peer, rank, i) : UNTOUCHED) &&
                (spacing == 1 || cell[1] == UNTOUCHED))
                continue;
            printf("form %d, mode %d: rank %d has a wrong block from %d\n", form, mode, rank, peer);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
}

#define IN_MODE(blocking, nonblocking, ...)                                                        \
    (mode == BLOCKING      ? blocking(__VA_ARGS__, comm)                                           \
     : mode == NONBLOCKING ? nonblocking(__VA_ARGS__, comm, request)                               \
                           : blocking##_init(__VA_ARGS__, comm, MPI_INFO_NULL, request))

static int call_typed(enum mode mode, MPI_Datatype type, MPI_Comm comm, MPI_Request *request)
{
    static MPI_Datatype send_types[MOST_RANKS];
    static MPI_Datatype types[MOST_RANKS];
    static int send_offsets[MOST_RANKS];
    static int offsets[MOST_RANKS];

    for (int peer = 0; peer < size; peer++) {
        send_types[peer] = MPI_INT;
        types[peer] = type;
        send_offsets[peer] = places[peer] * (int)sizeof(int);
        offsets[peer] = send_offsets[peer] * (type == MPI_INT ? 1 : 2);
    }
    return IN_MODE(MPI_Alltoallw, MPI_Ialltoallw, sent, send_counts, send_offsets, send_types,
                   received, counts, offsets, types);
}

static int call(enum form form, enum mode mode, MPI_Datatype type, MPI_Comm comm,
                MPI_Request *request)
{
    const void *from = form == IN_PLACE ? MPI_IN_PLACE : sent;

    if (gathers && form >= LISTED)
        return IN_MODE(MPI_Allgatherv, MPI_Iallgatherv, from, send_counts[0], MPI_INT, received,
                       counts, places, type);
    if (gathers)
        return IN_MODE(MPI_Allgather, MPI_Iallgather, from, WORDS, MPI_INT, received, WORDS, type);
    if (form == TYPED)
        return call_typed(mode, type, comm, request);
    if (form >= LISTED)
        return IN_MODE(MPI_Alltoallv, MPI_Ialltoallv, from, send_counts, places, MPI_INT, received,
                       counts, places, type);
    return IN_MODE(MPI_Alltoall, MPI_Ialltoall, from, WORDS, MPI_INT, received, WORDS, type);
}

static void try_form(enum form form, enum mode mode, MPI_Datatype spaced, MPI_Comm comm)
{
    size_t spacing = 1 + (form + mode) % 2;
    MPI_Request request = MPI_REQUEST_NULL;

    lay_out(form);
    fill(form, spacing);
    call(form, mode, spacing == 1 ? MPI_INT : spaced, comm, &request);
    for (int start = 0; start < (mode == PERSISTENT ? 2 : 1); start++) {
        if (mode == PERSISTENT) {
            fill(form, spacing);
            MPI_Start(&request);
        }
        MPI_Waitall(1, &request, MPI_STATUSES_IGNORE); /* NOLINT(*MPI-Checker) */
        check(form, mode, spacing);
    }
    if (mode == PERSISTENT)
        MPI_Request_free(&request);
}

/* The others have joined the aggregate by the time that the last is found to disagree. */
static void disagree(void)
{
    int words = rank == size - 1 ? WORDS - 1 : WORDS;

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (MPI_Alltoall(sent, words, MPI_INT, received, words, MPI_INT, MPI_COMM_WORLD) == MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv)
{
    MPI_Datatype spaced = MPI_DATATYPE_NULL;
    MPI_Comm backwards = MPI_COMM_NULL;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    gathers = strcmp(argv[1], "allgather") == 0;
    if (strcmp(argv[1], "mismatch") == 0)
        disagree();
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &backwards);
    MPI_Comm_rank(backwards, &rank);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (enum form form = PLAIN; form < FORMS; form++) {
        for (enum mode mode = BLOCKING; mode < (form == IRREGULAR ? NONBLOCKING : MODES); mode++)
            try_form(form, mode, spaced, backwards);
    }
    MPI_Type_free(&spaced);
    MPI_Comm_free(&backwards);
    if (rank == 0)
        puts("ok");
    MPI_Finalize();
    return 0;
}
