/* Errors of messages and collectives, and correct deeds that look like them. */
#include "deeds.h"

#include <stdio.h>
#include <unistd.h>

static int cells[64];
static MPI_Request requests[2];

static int next(void)
{
    return (rank + 1) % 3;
}

static int previous(void)
{
    return (rank + 2) % 3;
}

static void send_changed(void)
{
    MPI_Isend(cells, 4, MPI_INT, next(), 0, WORLD, requests); /* send_changed */
    cells[3] = 1;
    MPI_Recv(cells + 4, 4, MPI_INT, previous(), 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void receive_changed(void)
{
    MPI_Irecv(cells, 4, MPI_INT, previous(), 0, WORLD, requests); /* receive_changed */
    cells[0] = 1;
    MPI_Send(cells + 4, 4, MPI_INT, next(), 0, WORLD);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void restarted(void)
{
    MPI_Allreduce_init(cells, cells + 1, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
    for (int turn = 0; turn < 2; turn++) {
        cells[0]++;
        MPI_Start(requests); /* restarted */
        cells[0] += turn;
        MPI_Wait(requests, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(requests);
}

static void receive_columns(int second)
{
    MPI_Datatype column;

    MPI_Type_vector(4, 2, 4, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(cells, 1, column, previous(), 0, WORLD, &requests[0]);          /* crossed */
    MPI_Irecv(cells + second, 1, column, previous(), 0, WORLD, &requests[1]); /* crossed */
    for (int i = 0; i < 2; i++) {
        cells[32] = i * rank;
        MPI_Send(cells + 32, 8, MPI_INT, next(), 0, WORLD);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&column);
}

static void interleaved(void)
{
    receive_columns(2);
}

static void crossed(void)
{
    receive_columns(3);
}

static void shared(void)
{
    receive_columns(0);
}

static void aliased(void)
{
    MPI_Allreduce(cells, cells + 1, 2, MPI_INT, MPI_SUM, WORLD); /* aliased */
}

static void head_to_head(void)
{
    MPI_Send(cells, 1, MPI_INT, next(), 0, WORLD); /* head_to_head */
    MPI_Recv(cells, 1, MPI_INT, previous(), 0, WORLD, MPI_STATUS_IGNORE);
}

static void token(void)
{
    MPI_Send(cells, 0, MPI_INT, next(), 0, WORLD);
    MPI_Recv(cells, 0, MPI_INT, previous(), 0, WORLD, MPI_STATUS_IGNORE);
}

static void early_root(void)
{
    if (rank == 1)
        MPI_Recv(cells, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); /* early_root */
    MPI_Bcast(cells, 1, MPI_INT, 0, WORLD);                          /* early_root */
    if (rank == 0)
        MPI_Send(cells, 1, MPI_INT, 1, 0, WORLD);
}

/* It relies on rank 2 to be late. */
static void race(void)
{
    if (rank == 0) {
        MPI_Recv(cells, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE); /* race */
        MPI_Recv(cells, 1, MPI_INT, 2, 0, WORLD, MPI_STATUS_IGNORE);              /* race */
    } else {
        sleep((unsigned)rank);
        MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD); /* race */
    }
}

/* Rank 2's message comes first only if that of rank 1 is buffered. */
static void overtaken(void)
{
    if (rank == 0) {
        MPI_Recv(cells, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(cells, 1, MPI_INT, 2, 0, WORLD, MPI_STATUS_IGNORE);
        return;
    }
    if (rank == 2)
        MPI_Recv(cells, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 1)
        MPI_Send(cells, 1, MPI_INT, 2, 0, WORLD);
}

static MPI_Status take_any(int way, int *value)
{
    MPI_Status status;
    int is_there = 0;

    if (way == 0)
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    while (way == 1 && !is_there)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &is_there, &status);
    MPI_Irecv(value, 1, MPI_INT, way < 2 ? status.MPI_SOURCE : MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
              requests);
    for (is_there = 0; way == 2 && !is_there;)
        MPI_Test(requests, &is_there, &status);
    if (way != 2)
        MPI_Wait(requests, &status);
    return status;
}

/* Prints who came when. Each sender's messages must stay in order. A watchdog must not bark. */
static void served(void)
{
    MPI_Request sends[20];
    int counts[3] = {0};

    alarm(3600);
    for (int i = 0; rank > 0 && i < 20; i++) {
        cells[i] = i;
        MPI_Isend(cells + i, 1, MPI_INT, 0, i % 3, WORLD, sends + i);
    }
    if (rank > 0)
        MPI_Waitall(20, sends, MPI_STATUSES_IGNORE);
    for (int i = 0; rank == 0 && i < 40; i++) {
        int source = take_any(i % 4, cells).MPI_SOURCE;

        if (cells[0] != counts[source]++)
            MPI_Abort(WORLD, 3);
        printf("%d\n", source);
    }
    alarm(0);
}

static void wrong_tag(void)
{
    if (rank == 0)
        MPI_Send(cells, 1, MPI_INT, 1, 8, WORLD); /* wrong_tag */
    if (rank == 1)
        MPI_Recv(cells, 1, MPI_INT, 0, 7, WORLD, MPI_STATUS_IGNORE);
}

static void wrong_comm(void)
{
    MPI_Comm other;

    MPI_Comm_dup(WORLD, &other);
    if (rank == 0)
        MPI_Send(cells, 1, MPI_INT, 1, 7, other); /* wrong_comm */
    if (rank == 1)
        MPI_Probe(MPI_ANY_SOURCE, 7, WORLD, MPI_STATUS_IGNORE);
}

static void exchange_with_tag(int tag)
{
    MPI_Isend(cells, 1, MPI_INT, next(), tag, WORLD, requests); /* large_tag */
    MPI_Recv(cells + 1, 1, MPI_INT, previous(), tag, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void large_tag(void)
{
    exchange_with_tag(1 << 21);
}

static void largest_tag(void)
{
    int *largest = NULL;
    int is_set = 0;

    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &largest, &is_set);
    exchange_with_tag(*largest);
}

static void duplicate_often(int frees)
{
    for (int i = 0; i < 2047; i++) {
        MPI_Comm copy;

        MPI_Comm_dup(WORLD, &copy); /* hoard */
        if (frees)
            MPI_Comm_free(&copy);
    }
}

static void hoard(void)
{
    duplicate_often(0);
}

static void recycle(void)
{
    duplicate_often(1);
}

static void forgotten(void)
{
    MPI_Ibcast(cells, 1, MPI_INT, 0, WORLD, requests); /* forgotten */
    MPI_Barrier(WORLD);
}

static void unreceived(void)
{
    MPI_Isend(cells, 1, MPI_INT, next(), 0, WORLD, requests); /* unreceived */
    MPI_Request_free(requests);
}

int main(int argc, char **argv)
{
    static const struct deed deeds[] = {DEED(send_changed), DEED(receive_changed),
                                        DEED(restarted),    DEED(interleaved),
                                        DEED(crossed),      DEED(shared),
                                        DEED(aliased),      DEED(head_to_head),
                                        DEED(early_root),   DEED(race),
                                        DEED(token),        DEED(overtaken),
                                        DEED(served),       DEED(wrong_tag),
                                        DEED(wrong_comm),   DEED(large_tag),
                                        DEED(largest_tag),  DEED(hoard),
                                        DEED(recycle),      DEED(forgotten),
                                        DEED(unreceived),   {0}};

    return do_deed(argc, argv, deeds);
}
