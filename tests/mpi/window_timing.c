/*
 * Times of one-sided calls, worked by hand, and loops that poll a window.
 * Ranks: 2
 * Options: --cfg=network/model:raw --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0
 * Not portable: it checks simulated times.
 */
#include "../ranks/expect.h"

#include <unistd.h>

enum {
    BYTES = 1000000
};

static const double LATENCY = 100e-6;
static const double BANDWIDTH = 100e6;

static struct {
    int flag;
    char bytes[BYTES];
} exposed, data;
static MPI_Win win;
static double lap_start;

static double message(double bytes)
{
    return LATENCY + (bytes + 16) / BANDWIDTH;
}

static double lap(void)
{
    double before = lap_start;

    lap_start = MPI_Wtime();
    return lap_start - before;
}

/* Both ranks go on at the same whole second. */
static void line_up(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    smpi_execute_benched(ceil(MPI_Wtime() + 0.25) - MPI_Wtime());
    lap();
}

static void expect_lap(double wanted)
{
    EXPECT_NEAR(lap(), wanted);
}

static void put(int bytes)
{
    MPI_Put(&data, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, win);
}

static void time_passive_target(void)
{
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
    expect_lap(2 * message(0));
    put(BYTES);
    expect_lap(0);
    MPI_Win_flush_local(1, win);
    expect_lap(message(BYTES));
    MPI_Win_flush(1, win);
    expect_lap(message(0));

    put(1000);
    MPI_Win_flush_local(1, win);
    expect_lap(0);
    MPI_Win_flush(1, win);
    expect_lap(message(1000) + message(0));

    MPI_Get(&data, BYTES, MPI_BYTE, 1, 0, BYTES, MPI_BYTE, win);
    MPI_Win_flush(1, win);
    expect_lap(message(BYTES));
    MPI_Get_accumulate(&data, 500, MPI_BYTE, data.bytes + 500, 500, MPI_BYTE, 1, 0, 500, MPI_BYTE,
                       MPI_BOR, win);
    MPI_Win_unlock(1, win);
    expect_lap(2 * message(500));
}

static void time_contended_lock(void)
{
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    expect_lap(rank == 1 ? 0 : 2 + message(0));
    if (rank == 1)
        sleep(2);
    MPI_Win_unlock(1, win);
}

/* The data leaves only once the origin hears that the target has posted. */
static void time_late_post(void)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group other = MPI_GROUP_NULL;

    MPI_Win_get_group(win, &all);
    MPI_Group_excl(all, 1, &rank, &other);
    if (rank == 0) {
        MPI_Win_start(other, 0, win);
        put(BYTES);
        expect_lap(0);
        MPI_Win_complete(win);
        expect_lap(1 + message(0) + message(BYTES));
    } else {
        sleep(1);
        MPI_Win_post(other, 0, win);
        MPI_Win_wait(win);
        expect_lap(1 + 2 * message(0) + message(BYTES));
    }
    MPI_Group_free(&all);
    MPI_Group_free(&other);
}

/* The transfer hides the first of the fence's two barriers. */
static void time_fence(void)
{
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    line_up();
    if (rank == 0)
        put(BYTES);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);

    double seconds = lap();
    EXPECT(seconds > message(BYTES) - 1e-6 && seconds < message(BYTES) + 2.1 * message(0));
}

static int flag_after_sync(void)
{
    MPI_Win_sync(win);
    return exposed.flag;
}

static int flag_by_atomic(void)
{
    int flag = 0;

    MPI_Fetch_and_op(NULL, &flag, MPI_INT, rank, 0, MPI_NO_OP, win);
    MPI_Win_flush(rank, win);
    return flag;
}

static int flag_by_request(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int flag = 0;

    MPI_Rget(&flag, 1, MPI_INT, rank, 0, 1, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return flag;
}

/* The flag shows neither before it is raised nor long after. */
static void time_polling(int (*read_flag)(void))
{
    const double wait = getenv("ORRERY_RUNS_EVERY_TURN") ? 0.125 : 100;

    exposed.flag = 0;
    data.flag = 1;
    line_up();
    MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
    if (rank == 0) {
        usleep((useconds_t)(1e6 * wait));
        put(sizeof data.flag);
    } else {
        while (!read_flag())
            continue;
        double late = lap() - wait - message(sizeof data.flag);
        EXPECT(late > -1e-6 && late < 1e-6);
    }
    MPI_Win_unlock_all(win);
}

/* Many short waits must not be charged as one long one. */
static void time_turns_in_shared_memory(void)
{
    const int turns = 100000;
    volatile int *turn = NULL;
    MPI_Aint bytes = 0;
    int unit = 0;

    MPI_Win_allocate_shared(sizeof *turn, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &turn, &win);
    MPI_Win_shared_query(win, 0, &bytes, &unit, &turn);
    *turn = 0;
    line_up();
    for (int own = rank; own < turns; own += 2) {
        while (*turn != own)
            MPI_Win_sync(win);
        *turn = own + 1;
    }
    EXPECT(lap() < turns * 50e-9);
    MPI_Win_free(&win);
}

int main(void)
{
    join();
    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    line_up();
    if (rank == 0)
        time_passive_target();
    line_up();
    time_contended_lock();
    line_up();
    time_late_post();
    time_fence();
    time_polling(flag_after_sync);
    time_polling(flag_by_atomic);
    time_polling(flag_by_request);
    MPI_Win_free(&win);
    time_turns_in_shared_memory();
    return MPI_Finalize();
}
