/* Errors of one-sided accesses, and correct deeds that look like them. Rank 0 is the target. */
#include "deeds.h"

static int memory[8], value;
static MPI_Win window;

static void open_window(void)
{
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, WORLD, &window);
}

static void between_fences(void (*act)(void))
{
    open_window();
    MPI_Win_fence(0, window);
    act();
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void under_lock(int kind, void (*act)(void))
{
    open_window();
    MPI_Win_lock(kind, 0, 0, window);
    act();
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

static void put_rank(void)
{
    MPI_Put(&rank, 1, MPI_INT, 0, 1, 1, MPI_INT, window); /* racing */
}

static void racing(void)
{
    between_fences(put_rank);
}

static void shared_lock(void)
{
    under_lock(MPI_LOCK_SHARED, put_rank);
}

static void exclusive_lock(void)
{
    under_lock(MPI_LOCK_EXCLUSIVE, put_rank);
}

static void add_and_put_apart(void)
{
    MPI_Fetch_and_op(&rank, &value, MPI_INT, 0, 0, MPI_SUM, window);
    MPI_Put(&rank, 1, MPI_INT, 0, 1 + rank, 1, MPI_INT, window);
    if (rank == 0)
        memory[7] = 1;
}

static void apart(void)
{
    between_fences(add_and_put_apart);
    under_lock(MPI_LOCK_SHARED, add_and_put_apart);
}

static void put_then_get(void)
{
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window); /* unflushed */
    MPI_Win_flush_local(0, window);
    MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window); /* unflushed */
}

static void unflushed(void)
{
    under_lock(MPI_LOCK_EXCLUSIVE, put_then_get);
}

static void get_then_put(void)
{
    MPI_Request request;

    MPI_Rget(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    value++;
    MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
    MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
}

static void flushed(void)
{
    under_lock(MPI_LOCK_EXCLUSIVE, get_then_put);
}

static void get_beside_store(void)
{
    if (rank == 0)
        memory[2] = 5;
    else
        MPI_Get(&value, 1, MPI_INT, 0, 2, 1, MPI_INT, window); /* stored */
}

static void stored(void)
{
    between_fences(get_beside_store);
}

static void store_barrier_get(void)
{
    memory[2] = 5;
    MPI_Barrier(WORLD);
    MPI_Get(&value, 1, MPI_INT, 0, 2, 1, MPI_INT, window);
}

static void stored_before(void)
{
    between_fences(store_barrier_get);
}

static void put_and_change(void)
{
    MPI_Put(&value, 1, MPI_INT, 0, rank, 1, MPI_INT, window); /* changed */
    value++;
}

static void changed(void)
{
    between_fences(put_and_change);
}

static void lock_briefly(void)
{
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window); /* nested */
    MPI_Win_unlock(0, window);
}

static void nested(void)
{
    between_fences(lock_briefly);
}

static MPI_Group group_of(int count, const int *members)
{
    MPI_Group all, some;

    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, count, members, &some);
    MPI_Group_free(&all);
    return some;
}

/* Ranks 1 and 2 put to one place, in exposures for so many of them at a time. */
static void expose(int at_a_time)
{
    static const int members[] = {0, 1, 2};

    open_window();
    for (int first = 1; rank == 0 && first < 3; first += at_a_time) {
        MPI_Group origins = group_of(at_a_time, members + first);

        MPI_Win_post(origins, 0, window);
        MPI_Win_wait(window);
        MPI_Group_free(&origins);
    }
    if (rank > 0) {
        MPI_Group target = group_of(1, members);

        MPI_Win_start(target, 0, window);
        put_rank();
        MPI_Win_complete(window);
        MPI_Group_free(&target);
    }
    MPI_Win_free(&window);
}

static void one_exposure(void)
{
    expose(2);
}

static void two_exposures(void)
{
    expose(1);
}

static void locked_while_exposed(void)
{
    open_window();
    MPI_Win_post(MPI_GROUP_EMPTY, 0, window); /* locked_while_exposed */
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window); /* locked_while_exposed */
    MPI_Win_unlock(0, window);
    MPI_Barrier(WORLD);
    MPI_Win_wait(window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    static const struct deed deeds[] = {DEED(racing),
                                        DEED(shared_lock),
                                        DEED(exclusive_lock),
                                        DEED(apart),
                                        DEED(unflushed),
                                        DEED(flushed),
                                        DEED(stored),
                                        DEED(stored_before),
                                        DEED(changed),
                                        DEED(nested),
                                        DEED(one_exposure),
                                        DEED(two_exposures),
                                        DEED(locked_while_exposed),
                                        {0}};

    return do_deed(argc, argv, deeds);
}
