/*
 * Misuse of a window gives the standard's class, and leaves the window usable.
 * Ranks: 2
 */
#include "errors.h"

#include <stdint.h>

static int cells[4];
static int data[8];
static MPI_Win win;

static int put(int count, int target, MPI_Aint displacement)
{
    return MPI_Put(data, count, MPI_INT, target, displacement, count, MPI_INT, win);
}

static int accumulate(MPI_Datatype origin, MPI_Datatype target, MPI_Op op)
{
    return MPI_Accumulate(data, 1, origin, 0, 0, 1, target, op, win);
}

static void test_creation(void)
{
    MPI_Comm world = MPI_COMM_WORLD;

    EXPECT_ERROR(MPI_ERR_SIZE, MPI_Win_create(cells, -1, 1, MPI_INFO_NULL, world, &win));
    EXPECT_ERROR(MPI_ERR_DISP, MPI_Win_create(cells, 4, 0, MPI_INFO_NULL, world, &win));
    EXPECT_ERROR(MPI_ERR_WIN, MPI_Win_fence(0, MPI_WIN_NULL));
/* The sanitizer stops the program rather than refuse memory, and MPICH hangs. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(MPICH)
    void *base = NULL;
    EXPECT_ERROR(MPI_ERR_NO_MEM,
                 MPI_Win_allocate(rank ? INTPTR_MAX : 8, 1, MPI_INFO_NULL, world, &base, &win));
#endif
}

static void test_epochs(void)
{
    int flag = 0;

    EXPECT_ERROR(MPI_ERR_RMA_SYNC, put(1, 0, 0));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_unlock(0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_flush(0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_flush_all(win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_complete(win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_test(win, &flag));
    EXPECT_ERROR(MPI_ERR_RANK, MPI_Win_lock(MPI_LOCK_SHARED, 2, 0, win));
#ifndef MPICH /* which gives MPI_ERR_ARG */
    EXPECT_ERROR(MPI_ERR_LOCKTYPE, MPI_Win_lock(0, 0, 0, win));
    EXPECT_ERROR(MPI_ERR_ASSERT, MPI_Win_lock_all(MPI_MODE_NOPUT, win));
#endif

    MPI_Win_fence(0, win);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
#ifndef MPICH /* which lets it pass */
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, put(1, 1, 0));
#endif
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_lock_all(0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_start(MPI_GROUP_EMPTY, 0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_fence(0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_free(&win));
    MPI_Win_unlock(0, win);
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, put(1, 0, 0)); /* the lock ended the fence's epoch */

    MPI_Win_fence(0, win);
    EXPECT(put(1, rank, 0) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_lock_all(0, win));
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_free(&win));
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, put(1, 0, 0));
}

static void test_operations(void)
{
    MPI_Datatype backwards = MPI_DATATYPE_NULL;

    MPI_Win_lock_all(0, win);
    EXPECT(put(2, 1, 2) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_RMA_RANGE, put(2, 1, 3));
    EXPECT_ERROR(MPI_ERR_RMA_RANGE, put(1, 1, INTPTR_MAX / 2 + 1));
    EXPECT_ERROR(MPI_ERR_DISP, put(1, 1, -1));
    EXPECT_ERROR(MPI_ERR_TRUNCATE, MPI_Get(data, 1, MPI_INT, 0, 0, 2, MPI_INT, win));

    MPI_Type_vector(2, 1, -1, MPI_INT, &backwards);
    MPI_Type_commit(&backwards);
    EXPECT(MPI_Put(data, 2, MPI_INT, 1, 1, 1, backwards, win) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_RMA_RANGE, MPI_Put(data, 2, MPI_INT, 1, 0, 1, backwards, win));
    EXPECT_ERROR(MPI_ERR_TYPE, MPI_Fetch_and_op(data, data + 4, backwards, 0, 1, MPI_SUM, win));
    MPI_Type_free(&backwards);

    EXPECT(accumulate(MPI_INT32_T, MPI_INT, MPI_SUM) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_TYPE, accumulate(MPI_FLOAT, MPI_INT, MPI_SUM));
    EXPECT_ERROR(MPI_ERR_OP, accumulate(MPI_FLOAT, MPI_FLOAT, MPI_BAND));
    EXPECT_ERROR(MPI_ERR_OP, accumulate(MPI_INT, MPI_INT, MPI_NO_OP));
    EXPECT_ERROR(MPI_ERR_TYPE,
                 MPI_Compare_and_swap(data, data + 1, data + 2, MPI_FLOAT, 0, 0, win));
    EXPECT_ERROR(MPI_ERR_RMA_FLAVOR, MPI_Win_attach(win, data, 4));
    MPI_Win_unlock_all(win);
}

static void test_dynamic(void)
{
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_SELF, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_ERR_BASE, MPI_Win_detach(win, cells));
    MPI_Win_attach(win, cells + 1, 2 * sizeof *cells);
    EXPECT_ERROR(MPI_ERR_RMA_ATTACH, MPI_Win_attach(win, cells, 2 * sizeof *cells));
    EXPECT_ERROR(MPI_ERR_RMA_ATTACH, MPI_Win_attach(win, cells + 2, 1));
    MPI_Win_lock_all(0, win);
    EXPECT(put(2, 0, (MPI_Aint)(cells + 1)) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_RMA_RANGE, put(2, 0, (MPI_Aint)cells));
    EXPECT_ERROR(MPI_ERR_RMA_RANGE, put(2, 0, (MPI_Aint)(cells + 2)));
    MPI_Win_unlock_all(win);

    MPI_Win stale = win;
    MPI_Win_free(&win);
    EXPECT_ERROR(MPI_ERR_WIN, MPI_Win_sync(stale));
}

int main(void)
{
    join();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    test_creation();
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    test_epochs();
#ifndef MPICH /* which checks no range, and few types */
    test_operations();
#endif
    EXPECT(MPI_Win_free(&win) == MPI_SUCCESS);
#ifndef MPICH /* which checks no region */
    test_dynamic();
#endif
    return MPI_Finalize();
}
