#include "mpi/rma/epoch.h"

#include "base/memory.h"
#include "mpi/core/observers.h"
#include "mpi/core/request.h"
#include "mpi/core/wait.h"

#include <limits.h>
#include <stdio.h>

struct target *target_find(const struct win *win, int rank)
{
    return map_get(&win->targets, &rank, sizeof rank);
}

struct target *target_open(struct win *win, int rank)
{
    void **slot = map_slot(&win->targets, &rank, sizeof rank);

    if (!*slot) {
        struct target *target = pool_take(sizeof *target);
        *target = (struct target){.rank = rank};
        list_init(&target->held);
        list_init(&target->ordered);
        *slot = target;
    }
    return *slot;
}

static void forget_backlog(const struct backlog *backlog)
{
    OBSERVE(errand_ended(&backlog->at_origin));
    OBSERVE(errand_ended(&backlog->at_target));
}

static void target_destroy(void *item)
{
    struct target *target = item;

    forget_backlog(&target->backlog);
    OBSERVE(errand_ended(&target->ordered));
    OBSERVE(errand_ended(&target->posts));
    pool_give(target, sizeof *target);
}

void target_close(struct win *win, struct target *target)
{
    if (target->backlog.at_target || target->posts || target->lock_type ||
        target->is_in_access_group || target->pins)
        return;
    map_remove(&win->targets, &target->rank, sizeof target->rank);
    target_destroy(target);
}

void targets_destroy(struct win *win)
{
    forget_backlog(&win->backlog);
    map_destroy(&win->targets, target_destroy);
}

struct win_wait {
    struct request request;
    struct win_wait *next; /* that of another thread */
    const int *count;
    const char *what;
    int peer;
};

static void describe_wait(const struct request *request, struct wait_report *report)
{
    const struct win_wait *wait = CONTAINER_OF(request, struct win_wait, request);

    snprintf(report->detail, sizeof report->detail, "%s", wait->what);
    report->has_peer = wait->peer >= 0;
    report->peer = wait->peer;
}

static void unlist(struct win *win, const struct win_wait *wait)
{
    struct win_wait **link = &win->wait;

    while (*link != wait)
        link = &(*link)->next;
    *link = wait->next;
}

int win_await(struct win *win, const int *count, const char *what, int rank)
{
    static const struct request_kind kind = {.describe = describe_wait, .is_unobserved = true};
    int error = MPI_SUCCESS;

    while (*count > 0 && !error) {
        struct win_wait wait = {.count = count,
                                .what = what,
                                .peer =
                                    rank < 0 ? -1 : win_member(win, rank)->owner->process.index};
        request_init(&wait.request, &kind, win->owner, NULL);
        wait.next = win->wait;
        win->wait = &wait;
        error = request_run(&wait.request, MPI_STATUS_IGNORE);
        unlist(win, &wait);
        /* What another thread has begun since is not the caller's to wait for. */
        if (win->owner->process.has_threads)
            break;
    }
    OBSERVE(errand_awaited(win->owner, count));
    OBSERVE(errand_ended(count));
    return error;
}

int win_await_writes(struct win *win, uint64_t count)
{
    uint64_t missing = count > win->spin.writes ? count - win->spin.writes : 0;

    win->spin.missing_writes = missing < INT_MAX ? (int)missing : INT_MAX;
    return win_await(win, &win->spin.missing_writes, "a write to its window", -1);
}

void win_count_down(struct win *win, int *count, const void *errand)
{
    OBSERVE(errand_joined(errand, count));
    if (--*count != 0)
        return;
    for (struct win_wait *wait = win->wait; wait; wait = wait->next)
        if (wait->count == count && wait->request.state == REQUEST_PENDING)
            request_complete(&wait->request);
}

static int fail_open(struct rank *self, const char *opener, const char *closer)
{
    return FAIL(self, MPI_ERR_RMA_SYNC, "the epoch that %s opened on win is not yet closed by %s",
                opener, closer);
}

int check_no_access_epoch(struct rank *self, const struct win *win)
{
    if (win->lock_count > 0)
        return fail_open(self, "MPI_Win_lock", "MPI_Win_unlock");
    if (win->locks_all)
        return fail_open(self, "MPI_Win_lock_all", "MPI_Win_unlock_all");
    if (win->access_group)
        return fail_open(self, "MPI_Win_start", "MPI_Win_complete");
    return MPI_SUCCESS;
}

int check_no_fenced_operation(struct rank *self, const struct win *win)
{
    return win->has_used_fence ? fail_open(self, "MPI_Win_fence", "another") : MPI_SUCCESS;
}

int check_no_epoch(struct rank *self, const struct win *win)
{
    if (win->is_exposed)
        return fail_open(self, "MPI_Win_post", "MPI_Win_wait");
    return check_no_access_epoch(self, win);
}

int check_assertion(struct rank *self, int assertion, int allowed)
{
    if (assertion & ~allowed)
        return FAIL(self, MPI_ERR_ASSERT, "assert is %d, which has modes that this call lacks",
                    assertion);
    return MPI_SUCCESS;
}
