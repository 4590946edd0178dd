/*
 * Making, comparing and freeing communicators of both kinds.
 * Ranks: 4 5 13
 * Options:
 * Options: --cfg=smpi/send-is-detached-thresh:0
 */
#include "errors.h"

static int rank_in(MPI_Comm comm)
{
    int value = -1;

    MPI_Comm_rank(comm, &value);
    return value;
}

static int size_of(MPI_Comm comm)
{
    int value = -1;

    MPI_Comm_size(comm, &value);
    return value;
}

static int comparison(MPI_Comm first, MPI_Comm second)
{
    int result = -1;

    MPI_Comm_compare(first, second, &result);
    return result;
}

/* Checks by communication that the peers are the world's first, first + step... Frees `comm`. */
static void expect_peers(MPI_Comm comm, int first, int step, int count)
{
    int *peers = calloc(size, sizeof *peers);
    int is_inter = 0;
    int peer_count = size_of(comm);

    MPI_Comm_test_inter(comm, &is_inter);
    if (is_inter)
        MPI_Comm_remote_size(comm, &peer_count);
    EXPECT(peer_count == count);
    MPI_Allgather(&rank, 1, MPI_INT, peers, 1, MPI_INT, comm);
    for (int i = 0; i < count; i++)
        EXPECT(peers[i] == first + i * step);
    free(peers);
    MPI_Comm_free(&comm);
    EXPECT(comm == MPI_COMM_NULL);
}

static int count_from(int first, int step)
{
    return (size - first + step - 1) / step;
}

static MPI_Group every_other(MPI_Comm comm, int first)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group some = MPI_GROUP_NULL;

    MPI_Comm_group(comm, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{first, size_of(comm) - 1, 2}}, &some);
    MPI_Group_free(&all);
    return some;
}

static void keep_traffic_apart(void)
{
    enum {
        COPIES = 20
    };
    MPI_Comm copies[COPIES];
    MPI_Request sends[COPIES];
    int values[COPIES];

    for (int i = 0; i < COPIES; i++) {
        values[i] = i;
        MPI_Comm_dup(MPI_COMM_WORLD, &copies[i]);
        MPI_Isend(&values[i], 1, MPI_INT, (rank + 1) % size, 0, copies[i], &sends[i]);
    }
    EXPECT(comparison(copies[0], copies[0]) == MPI_IDENT);
    EXPECT(comparison(copies[0], copies[1]) == MPI_CONGRUENT);
    for (int i = COPIES - 1; i >= 0; i--) {
        int value = -1;
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copies[i], MPI_STATUS_IGNORE);
        EXPECT(value == i);
        MPI_Comm_free(&copies[i]);
    }
    MPI_Waitall(COPIES, sends, MPI_STATUSES_IGNORE);
}

static void duplicate_in_either_order(void)
{
    MPI_Comm parents[2];
    MPI_Comm copies[2];
    MPI_Request requests[2];

    for (int i = 0; i < 2; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
    for (int turn = 0, i = rank % 2; turn < 2; turn++, i = !i)
        MPI_Comm_idup(parents[i], &copies[i], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) {
        expect_peers(copies[i], 0, 1, size);
        MPI_Comm_free(&parents[i]);
    }
}

static void split(void)
{
    MPI_Comm part = MPI_COMM_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, 7, -rank, &part);
    EXPECT(comparison(part, MPI_COMM_WORLD) == MPI_SIMILAR);
    expect_peers(part, size - 1, -1, size);

    MPI_Comm_split(MPI_COMM_WORLD, rank % 3 ? rank % 3 : MPI_UNDEFINED, 0, &part);
    EXPECT((part == MPI_COMM_NULL) == (rank % 3 == 0));
    if (rank % 3) {
        EXPECT(comparison(part, MPI_COMM_WORLD) == MPI_UNEQUAL);
        expect_peers(part, rank % 3, 3, count_from(rank % 3, 3));
    }
}

static void split_by_host(void)
{
    char own[MPI_MAX_PROCESSOR_NAME] = "";
    char(*names)[MPI_MAX_PROCESSOR_NAME] = calloc(size, sizeof *names);
    MPI_Comm host = MPI_COMM_NULL;
    int length = 0;
    int before = 0;
    int together = 0;

    MPI_Get_processor_name(own, &length);
    MPI_Allgather(own, sizeof own, MPI_CHAR, names, sizeof own, MPI_CHAR, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++) {
        together += strcmp(names[i], own) == 0;
        before += strcmp(names[i], own) == 0 && i < rank;
    }
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    EXPECT(size_of(host) == together && rank_in(host) == before);
    MPI_Comm_free(&host);
    free(names);
}

static void create(void)
{
    MPI_Group own = every_other(MPI_COMM_WORLD, rank % 2);
    MPI_Group odd = every_other(MPI_COMM_WORLD, 1);
    MPI_Comm made[3];

    MPI_Comm_create(MPI_COMM_WORLD, own, &made[0]);
    expect_peers(made[0], rank % 2, 2, count_from(rank % 2, 2));
    MPI_Comm_create(MPI_COMM_WORLD, odd, &made[0]);
    EXPECT((made[0] == MPI_COMM_NULL) == (rank % 2 == 0));
    if (rank % 2) {
        MPI_Comm_create_group(MPI_COMM_WORLD, odd, 5, &made[1]);
        MPI_Comm_create_group(MPI_COMM_WORLD, odd, 5, &made[2]);
        for (int i = 0; i < 3; i++)
            expect_peers(made[i], 1, 2, size / 2);
    }
    MPI_Comm_dup(MPI_COMM_WORLD, &made[0]);
    expect_peers(made[0], 0, 1, size);
    MPI_Group_free(&own);
    MPI_Group_free(&odd);
}

static void derive_from_intercomm(MPI_Comm both, int other)
{
    MPI_Group half = every_other(both, 0);
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Comm_idup(both, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(comparison(made, both) == MPI_CONGRUENT);
    expect_peers(made, other, 2, count_from(other, 2));

    MPI_Comm_create(both, half, &made);
    EXPECT((made == MPI_COMM_NULL) == rank_in(both) % 2);
    if (made != MPI_COMM_NULL)
        expect_peers(made, other, 4, count_from(other, 4));
    MPI_Group_free(&half);

    MPI_Comm_split(both, rank_in(both), 0, &made);
    EXPECT((made == MPI_COMM_NULL) == ((rank ^ 1) >= size));
    if (made != MPI_COMM_NULL)
        expect_peers(made, rank ^ 1, 1, 1);

    MPI_Intercomm_merge(both, other, &made);
    EXPECT(rank_in(made) == rank / 2 + (other ? size / 2 : 0));
    MPI_Barrier(made);
    MPI_Comm_free(&made);
}

static void join_even_and_odd(void)
{
    MPI_Comm side = MPI_COMM_NULL;
    MPI_Comm both = MPI_COMM_NULL;
    int other = !(rank % 2);

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &side);
    MPI_Intercomm_create(side, 1, MPI_COMM_WORLD, 2 + other, 9, &both);
    EXPECT(comparison(side, both) == MPI_UNEQUAL);
    MPI_Comm_free(&side);
    derive_from_intercomm(both, other);
    expect_peers(both, other, 2, count_from(other, 2));
}

static void name_and_hint(void)
{
    char text[MPI_MAX_OBJECT_NAME];
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Info info = MPI_INFO_NULL;
    int value = 0;

    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &copy);
    MPI_Info_free(&info);
    MPI_Comm_get_info(copy, &info);
    MPI_Info_get(info, "mpi_assert_no_any_tag", sizeof text - 1, text, &value);
    EXPECT(value && strcmp(text, "true") == 0);
    MPI_Info_free(&info);

    MPI_Comm_get_name(MPI_COMM_SELF, text, &value);
    EXPECT(strcmp(text, "MPI_COMM_SELF") == 0);
    MPI_Comm_get_name(copy, text, &value);
    EXPECT(value == 0);
    MPI_Comm_set_name(copy, "rows");
    MPI_Comm_get_name(copy, text, &value);
    EXPECT(value == 4 && strcmp(text, "rows") == 0);
    MPI_Comm_free(&copy);
}

static void refuse_mistakes(void)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Group world = MPI_GROUP_NULL;
    int value = 0;

    let_errors_return();
    EXPECT_ERROR(MPI_ERR_COMM, MPI_Comm_free(&comm));
    EXPECT_ERROR(MPI_ERR_COMM, MPI_Comm_size(MPI_COMM_NULL, &value));
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
#ifndef MPICH /* which lets it pass */
    EXPECT_ERROR(MPI_ERR_COMM, MPI_Comm_remote_size(comm, &value));
#endif
    MPI_Comm_group(comm, &world);
    MPI_Comm_free(&comm);
    EXPECT_ERROR(MPI_ERR_GROUP, MPI_Comm_create(MPI_COMM_SELF, world, &comm));
    MPI_Group_free(&world);
}

int main(void)
{
    join();
    keep_traffic_apart();
    duplicate_in_either_order();
    split();
    split_by_host();
    create();
    join_even_and_odd();
    name_and_hint();
    refuse_mistakes();
    return MPI_Finalize();
}
