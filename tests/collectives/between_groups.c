/*
 * The collectives on an intercommunicator whose algorithms depend on the selector.
 * Ranks: 3 2 13 24
 * Options:
 * Options: --cfg=smpi/coll-selector:ompi --cfg=orrery/mismatch:stop
 * Options: --cfg=orrery/like:simgrid
 */
#include "../ranks/expect.h"

enum {
    MOST_RANKS = 24,
    MOST_COUNT = 5000
};

static MPI_Comm inter;
static int side, place, remote_size;
static int out[MOST_RANKS * MOST_COUNT], in[MOST_RANKS * MOST_COUNT];

static int element(int group, int owner, int index)
{
    return 2 * (index * MOST_RANKS + owner) + group;
}

static void prepare(int length)
{
    for (int i = 0; i < length; i++)
        out[i] = element(side, place, i);
    memset(in, -1, sizeof in);
}

static void expect_block(int start, int owner, int first, int count)
{
    for (int i = 0; i < count; i++)
        EXPECT(in[start + i] == element(1 - side, owner, first + i));
}

static void expect_blocks(int first, int count)
{
    for (int peer = 0; peer < remote_size; peer++)
        expect_block(peer * count, peer, first, count);
}

/* The root is the last rank of its group. */
static void rooted(int count, int roots_side)
{
    int root = remote_size - 1;

    if (side == roots_side)
        root = place == size - remote_size - 1 ? MPI_ROOT : MPI_PROC_NULL;
    prepare(MOST_RANKS * count);
    MPI_Gather(out, count, MPI_INT, in, count, MPI_INT, root, inter);
    if (root == MPI_ROOT)
        expect_blocks(0, count);
    MPI_Scatter(out, count, MPI_INT, in, count, MPI_INT, root, inter);
    if (side != roots_side)
        expect_block(0, root, place * count, count);
}

/* Blocks lie in reverse order, and every third is empty. */
static void irregular(int count)
{
    int counts[MOST_RANKS];
    int places[MOST_RANKS];

    for (int peer = 0; peer < remote_size; peer++) {
        counts[peer] = peer % 3 * count / 2;
        places[peer] = (remote_size - 1 - peer) * count;
    }
    prepare(count);
    MPI_Allgatherv(out, place % 3 * count / 2, MPI_INT, in, counts, places, MPI_INT, inter);
    for (int peer = 0; peer < remote_size; peer++)
        expect_block(places[peer], peer, 0, counts[peer]);
}

static void among_all(int count)
{
    prepare(MOST_RANKS * count);
    MPI_Allgather(out, count, MPI_INT, in, count, MPI_INT, inter);
    expect_blocks(0, count);
    MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, inter);
    expect_blocks(place * count, count);
    MPI_Allreduce(out, in, count, MPI_INT, MPI_MAX, inter);
    expect_block(0, remote_size - 1, 0, count);
    MPI_Barrier(inter);
}

int main(void)
{
    static const int counts[] = {0, 3, MOST_COUNT};
    MPI_Comm half = MPI_COMM_NULL;

    join();

    int first_size = (size + 2) / 3;
    side = rank >= first_size;
    MPI_Comm_split(MPI_COMM_WORLD, side, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, side ? 0 : first_size, 0, &inter);
    MPI_Comm_rank(inter, &place);
    MPI_Comm_remote_size(inter, &remote_size);
    for (int i = 0; i < 3; i++) {
        rooted(counts[i], 0);
        rooted(counts[i], 1);
        irregular(counts[i]);
        among_all(counts[i]);
    }
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
    return MPI_Finalize();
}
