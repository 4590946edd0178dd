/*
 * Passive-target synchronisation. A lock costs a round trip, and its release is sent without
 * waiting. MPI_Win_lock_all takes one gate for the whole window, so that it costs O(1).
 */
#include "compute/polling/look.h"
#include "mpi/calls/one_sided.h"
#include "mpi/core/news.h"
#include "mpi/rma/courier.h"
#include "mpi/rma/epoch.h"

/* It passes the window's gate, the target's, or first one and then the other. */
struct lock_request {
    struct courier courier;
    struct list in_gate;
    enum gate_mode window_mode, target_mode;
    bool needs_window, needs_target;
    int pending;
};

static void advance(struct courier *courier);

static void announce(const struct win *win, enum window_step step, int target, bool is_exclusive)
{
    OBSERVE(window_synchronised(&(struct window_news){win, step, target, is_exclusive, NULL, 0}));
}

static void announce_lock(const struct win *win, int target, bool is_exclusive, int assertion)
{
    OBSERVE(window_synchronised(
        &(struct window_news){win, WINDOW_LOCKED, target, is_exclusive, NULL, assertion}));
}

/* `cause` is the errand that has just left the gate, or come to it. */
static void admit_waiting(struct gate *gate, const void *cause)
{
    while (!list_is_empty(&gate->waiting)) {
        struct lock_request *first = CONTAINER_OF(gate->waiting.next, struct lock_request, in_gate);
        bool is_at_window = first->needs_window;
        enum gate_mode mode = is_at_window ? first->window_mode : first->target_mode;

        if (gate->holders > 0 && (mode != gate->mode || mode == GATE_EXCLUSIVE))
            return;
        gate->holders++;
        gate->mode = mode;
        list_remove(&first->in_gate);
        if (is_at_window)
            first->needs_window = false;
        else
            first->needs_target = false;
        OBSERVE(errand_joined(cause, &first->courier));
        advance(&first->courier);
    }
}

static void on_grant(struct courier *courier)
{
    win_count_down(courier->to, &CONTAINER_OF(courier, struct lock_request, courier)->pending,
                   courier);
    OBSERVE(errand_ended(courier));
}

static void advance(struct courier *courier)
{
    struct lock_request *request = CONTAINER_OF(courier, struct lock_request, courier);
    struct gate *gate = request->needs_window ? &courier->to->window->gate : &courier->to->gate;

    if (!request->needs_window && !request->needs_target) {
        courier_reply(courier, 0, on_grant);
        return;
    }
    list_append(&gate->waiting, &request->in_gate);
    admit_waiting(gate, courier);
}

static int acquire(struct win *win, int rank, struct lock_request *request)
{
    request->courier =
        (struct courier){.from = win, .to = win_member(win, rank), .arrived = advance};
    request->pending = 1;
    win->holds_window_gate |= request->needs_window;
    OBSERVE(errand_begun(win->owner, &request->courier, ERRAND_WINDOW_SIGNAL));
    courier_send(&request->courier, win->owner->process.thread.clock);
    return win_await(win, &request->pending, "a lock that another rank holds",
                     request->needs_target ? rank : -1);
}

static void leave(struct gate *gate, const struct signal *signal)
{
    gate->holders--;
    admit_waiting(gate, signal->errand);
}

static void leave_target(const struct signal *signal)
{
    leave(&signal->to->gate, signal);
}

static void leave_window(const struct signal *signal)
{
    leave(&signal->to->window->gate, signal);
}

static void leave_both(const struct signal *signal)
{
    leave_target(signal);
    leave_window(signal);
}

static void release(struct win *win, int rank, void (*deliver)(const struct signal *))
{
    signal_send((struct signal){.from = win, .to = win_member(win, rank), .deliver = deliver});
}

/* Whom a rank talks to about the window's gate. A single keeper would be a false hot spot. */
static int gate_keeper(const struct win *win)
{
    return (win_rank(win) + 1) % win->comm->size;
}

static bool is_locked(const struct target *target)
{
    return target && target->lock_type;
}

static int check_lock(struct rank *self, const struct win *win, int lock_type, int rank,
                      int assertion)
{
    int error = check_assertion(self, assertion, MPI_MODE_NOCHECK);

    if (lock_type != MPI_LOCK_SHARED && lock_type != MPI_LOCK_EXCLUSIVE)
        return FAIL(self, MPI_ERR_LOCKTYPE,
                    "lock_type is %d, not MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE", lock_type);
    if (is_locked(target_find(win, rank)))
        return FAIL(self, MPI_ERR_RMA_SYNC, "rank is %d, which the caller has locked already",
                    rank);
    if (!error && win->lock_count == 0)
        error = check_no_access_epoch(self, win);
    return error ? error : check_no_fenced_operation(self, win);
}

static int lock(struct rank *self, int lock_type, int rank, int assertion, struct win *win)
{
    struct target *target = target_open(win, rank);

    target->lock_type = lock_type;
    target->is_unchecked = assertion & MPI_MODE_NOCHECK;
    win->lock_count++;
    win->is_fenced = false;
    if (target->is_unchecked) {
        look_excuse_call(&self->process);
        return MPI_SUCCESS;
    }

    bool is_exclusive = lock_type == MPI_LOCK_EXCLUSIVE;
    struct lock_request request = {.needs_window = is_exclusive && !win->holds_window_gate,
                                   .window_mode = GATE_SOME_EXCLUSIVE,
                                   .needs_target = true,
                                   .target_mode = is_exclusive ? GATE_EXCLUSIVE : GATE_SHARED};
    win->exclusive_count += is_exclusive;
    if (rank != win_rank(win))
        return acquire(win, rank, &request);

    struct window_look look = spin_begin(win);
    int error = acquire(win, rank, &request);
    spin_end(win, look);
    return error;
}

int mpi_win_lock(struct rank *self, int lock_type, int rank, int assertion, struct win *win)
{
    int error = check_lock(self, win, lock_type, rank, assertion);

    if (error || rank == MPI_PROC_NULL)
        return error;
    error = lock(self, lock_type, rank, assertion, win);
    if (!error)
        announce_lock(win, rank, lock_type == MPI_LOCK_EXCLUSIVE, assertion);
    return error;
}

static int flush(struct win *win, const struct backlog *backlog, bool is_local, int rank)
{
    struct window_look look = spin_begin(win);
    int error = win_await(win, is_local ? &backlog->at_origin : &backlog->at_target,
                          "its operations to complete", rank);

    spin_end(win, look);
    return error;
}

static int fail_unlocked(struct rank *self, int rank)
{
    return FAIL(self, MPI_ERR_RMA_SYNC, "rank is %d, which the caller has not locked", rank);
}

int mpi_win_unlock(struct rank *self, int rank, struct win *win)
{
    struct target *target = target_find(win, rank);

    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (!is_locked(target))
        return fail_unlocked(self, rank);

    int error = flush(win, &target->backlog, false, rank);
    if (error)
        return error;
    if (!target->is_unchecked) {
        bool is_last = target->lock_type == MPI_LOCK_EXCLUSIVE && --win->exclusive_count == 0;
        release(win, rank, is_last ? leave_both : leave_target);
        win->holds_window_gate = win->exclusive_count > 0;
    }
    announce(win, WINDOW_UNLOCKED, rank, target->lock_type == MPI_LOCK_EXCLUSIVE);
    win->lock_count--;
    target->lock_type = 0;
    target_close(win, target);
    return MPI_SUCCESS;
}

int mpi_win_lock_all(struct rank *self, int assertion, struct win *win)
{
    struct lock_request request = {.needs_window = true, .window_mode = GATE_LOCK_ALL};
    int error = check_assertion(self, assertion, MPI_MODE_NOCHECK);

    if (!error)
        error = check_no_access_epoch(self, win);
    if (!error)
        error = check_no_fenced_operation(self, win);
    if (error)
        return error;
    win->locks_all = true;
    win->is_fenced = false;
    if (!(assertion & MPI_MODE_NOCHECK))
        error = acquire(win, gate_keeper(win), &request);
    if (!error)
        announce_lock(win, ALL_TARGETS, false, assertion);
    return error;
}

int mpi_win_unlock_all(struct rank *self, struct win *win)
{
    if (!win->locks_all)
        return FAIL(self, MPI_ERR_RMA_SYNC, "win is not locked by MPI_Win_lock_all");

    int error = flush(win, &win->backlog, false, -1);
    if (error)
        return error;
    if (win->holds_window_gate)
        release(win, gate_keeper(win), leave_window);
    announce(win, WINDOW_UNLOCKED, ALL_TARGETS, false);
    win->locks_all = false;
    win->holds_window_gate = false;
    return MPI_SUCCESS;
}

int mpi_win_flush(struct rank *self, int rank, struct win *win, int is_local)
{
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (!win->locks_all && !is_locked(target_find(win, rank)))
        return fail_unlocked(self, rank);

    struct target *target = target_open(win, rank);
    target->pins++;
    int error = flush(win, &target->backlog, is_local, rank);
    target->pins--;
    target_close(win, target);
    if (!error)
        announce(win, is_local ? WINDOW_FLUSHED_LOCALLY : WINDOW_FLUSHED, rank, false);
    return error;
}

int mpi_win_flush_all(struct rank *self, struct win *win, int is_local)
{
    if (!win->locks_all && win->lock_count == 0)
        return FAIL(self, MPI_ERR_RMA_SYNC, "the caller holds no lock on win");

    int error = flush(win, &win->backlog, is_local, -1);
    if (!error)
        announce(win, is_local ? WINDOW_FLUSHED_LOCALLY : WINDOW_FLUSHED, ALL_TARGETS, false);
    return error;
}

/* Programs use it as a memory barrier in any epoch or none, which harms nothing. */
int mpi_win_sync(struct rank *self, struct win *win)
{
    (void)self;
    spin_end(win, spin_begin(win));
    announce(win, WINDOW_SYNCED, win_rank(win), false);
    return MPI_SUCCESS;
}
