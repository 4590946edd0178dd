/* Active-target synchronisation: fences, and post, start, complete and wait. */
#include "mpi/calls/one_sided.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/core/news.h"
#include "mpi/p2p/polling.h"
#include "mpi/rma/courier.h"
#include "mpi/rma/epoch.h"
#include "mpi/rma/operation.h"

static void announce(const struct win *win, enum window_step step, const struct group *group,
                     int assertion)
{
    OBSERVE(window_synchronised(
        &(struct window_news){.win = win, .step = step, .group = group, .assertion = assertion}));
}

static int await_operations(struct win *win)
{
    return win_await(win, &win->backlog.at_target, "its operations to complete", -1);
}

int mpi_win_fence(struct rank *self, int assertion, struct win *win)
{
    int error = check_assertion(self, assertion,
                                MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                                    MPI_MODE_NOSUCCEED);

    if (!error)
        error = check_no_epoch(self, win);
    if (!error && (assertion & MPI_MODE_NOPRECEDE) && win->has_used_fence)
        error = FAIL(self, MPI_ERR_RMA_SYNC,
                     "assert has MPI_MODE_NOPRECEDE, but operations precede this fence");
    if (error)
        return error;
    if (!(assertion & MPI_MODE_NOPRECEDE))
        coll_synchronize(self, win->comm);
    error = await_operations(win);
    if (error)
        return error;
    coll_synchronize(self, win->comm);
    win->is_fenced = !(assertion & MPI_MODE_NOSUCCEED);
    win->has_used_fence = false;
    announce(win, WINDOW_FENCED, NULL, assertion);
    return MPI_SUCCESS;
}

/* The rank in the window of a member of the group, or MPI_UNDEFINED. */
static int rank_in_window(const struct win *win, const struct group *group, int member)
{
    return group_rank(win->comm->group, group_process(group, member));
}

static int check_partners(struct rank *self, const struct win *win, const struct group *group)
{
    for (int member = 0; member < group->size; member++)
        if (rank_in_window(win, group, member) == MPI_UNDEFINED)
            return FAIL(self, MPI_ERR_GROUP, "rank %d of group is not a member of win", member);
    return check_no_fenced_operation(self, win);
}

static void on_post(const struct signal *signal)
{
    struct win *origin = signal->to;
    struct target *target = target_open(origin, win_rank(signal->from));

    OBSERVE(errand_joined(signal->errand, &target->posts));
    if (target->posts++ > 0 || !target->is_in_access_group)
        return;
    operations_release_held(target);
    win_count_down(origin, &origin->missing_posts, signal->errand);
}

int mpi_win_post(struct rank *self, struct group *group, int assertion, struct win *win)
{
    int error =
        check_assertion(self, assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);

    if (!error && win->is_exposed)
        error = check_no_epoch(self, win);
    if (!error)
        error = check_partners(self, win, group);
    if (error)
        return error;
    win->is_exposed = true;
    win->missing_completes = group->size;
    for (int member = 0; member < group->size; member++)
        signal_send((struct signal){.from = win,
                                    .to = win_member(win, rank_in_window(win, group, member)),
                                    .deliver = on_post,
                                    .is_free = assertion & MPI_MODE_NOCHECK});
    announce(win, WINDOW_POSTED, group, assertion);
    return MPI_SUCCESS;
}

/* It does not wait: operations are held until their own target has posted. */
int mpi_win_start(struct rank *self, struct group *group, int assertion, struct win *win)
{
    int error = check_assertion(self, assertion, MPI_MODE_NOCHECK);

    if (!error)
        error = check_no_access_epoch(self, win);
    if (!error)
        error = check_partners(self, win, group);
    if (error)
        return error;
    win->access_group = group_hold(group);
    win->is_fenced = false;
    for (int member = 0; member < group->size; member++) {
        struct target *target = target_open(win, rank_in_window(win, group, member));
        target->is_in_access_group = true;
        win->missing_posts += target->posts == 0;
    }
    announce(win, WINDOW_STARTED, group, assertion);
    return MPI_SUCCESS;
}

static void on_complete(const struct signal *signal)
{
    win_count_down(signal->to, &signal->to->missing_completes, signal->errand);
}

/* A post that came before MPI_Win_start was needed all the same. */
static void announce_posts(struct win *win, const struct group *group)
{
    for (int member = 0; member < group->size; member++)
        tell_errand_awaited(win->owner,
                            &target_open(win, rank_in_window(win, group, member))->posts);
}

int mpi_win_complete(struct rank *self, struct win *win)
{
    struct group *group = win->access_group;

    if (!group)
        return FAIL(self, MPI_ERR_RMA_SYNC, "MPI_Win_start has opened no epoch on win");

    int error = win_await(win, &win->missing_posts, "its targets to call MPI_Win_post", -1);
    if (!error)
        error = await_operations(win);
    if (error)
        return error;
    if (UNLIKELY(observers))
        announce_posts(win, group);
    for (int member = 0; member < group->size; member++) {
        struct target *target = target_open(win, rank_in_window(win, group, member));
        signal_send((struct signal){
            .from = win, .to = win_member(win, target->rank), .deliver = on_complete});
        target->posts--;
        target->is_in_access_group = false;
        target_close(win, target);
    }
    win->access_group = NULL;
    announce(win, WINDOW_COMPLETED, group, 0);
    group_release(group);
    return MPI_SUCCESS;
}

static int check_exposed(struct rank *self, const struct win *win)
{
    if (!win->is_exposed)
        return FAIL(self, MPI_ERR_RMA_SYNC, "MPI_Win_post has opened no epoch on win");
    return MPI_SUCCESS;
}

int mpi_win_wait(struct rank *self, struct win *win)
{
    int error = check_exposed(self, win);

    if (!error)
        error = win_await(win, &win->missing_completes, "its origins to call MPI_Win_complete", -1);
    if (error)
        return error;
    win->is_exposed = false;
    announce(win, WINDOW_WAITED, NULL, 0);
    return MPI_SUCCESS;
}

static bool origins_have_completed(void *win)
{
    return ((struct win *)win)->missing_completes == 0;
}

int mpi_win_test(struct rank *self, struct win *win, int *flag)
{
    int error = check_exposed(self, win);

    if (error)
        return error;
    *flag = poll_look_untold(self, origins_have_completed, win);
    return *flag ? mpi_win_wait(self, win) : MPI_SUCCESS;
}
