/* One-sided calls. Every access is to the start of a window whose memory holds nothing. */
#include "mpi/calls/one_sided.h"
#include "mpi/core/news.h"
#include "mpi/op/op.h"
#include "mpi/rma/epoch.h"
#include "replay/play/player.h"

#include <limits.h>
#include <string.h>

/* The fields of a line that synchronises. */
struct step_line {
    long long number;
    struct win *win; /* NULL if it is being made */
    int target, assertion;
    bool is_exclusive;
    struct group *group;
};

static long long read_number(struct action *action)
{
    return action_integer(action, "a window", 0, UINT_MAX);
}

static struct win *with_number(struct player *player, const struct action *action, long long number)
{
    struct win *win = map_get(&player->windows, &number, sizeof number);

    if (!win)
        source_refuse(action->rank, "there is no window %lld", number);
    return win;
}

static int create(struct player *player, const struct action *action, long long number)
{
    MPI_Win handle = MPI_WIN_NULL;

    if (map_get(&player->windows, &number, sizeof number))
        source_refuse(action->rank, "window %lld exists already", number);

    struct comm *comm = comms_find(player, action);
    if (comm->is_inter)
        source_refuse(action->rank, "a window cannot be made on an intercommunicator");

    int error = mpi_win_create(player->self, NULL, 0, 1, NULL, comm, &handle);
    if (error)
        return error;

    /* A new context could be one that the trace gives to a communicator. */
    struct win *win = handle_object(handle, HANDLE_WIN);
    win->comm->context = win->window->context = (unsigned)number;
    *map_slot(&player->windows, &number, sizeof number) = win;
    return MPI_SUCCESS;
}

static int take_step(struct player *player, const struct action *action, enum window_step step,
                     const struct step_line *line)
{
    struct rank *self = player->self;
    struct win *win = line->win;
    bool is_for_all = line->target == ALL_TARGETS;
    int lock_type = line->is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED;

    switch (step) {
    case WINDOW_CREATED:
        return create(player, action, line->number);
    case WINDOW_FREED:
        map_remove(&player->windows, &line->number, sizeof line->number);
        return mpi_win_free(self, win);
    case WINDOW_FENCED:
        return mpi_win_fence(self, line->assertion, win);
    case WINDOW_POSTED:
        return mpi_win_post(self, line->group, line->assertion, win);
    case WINDOW_STARTED:
        return mpi_win_start(self, line->group, line->assertion, win);
    case WINDOW_COMPLETED:
        return mpi_win_complete(self, win);
    case WINDOW_WAITED:
        return mpi_win_wait(self, win);
    case WINDOW_LOCKED:
        return is_for_all ? mpi_win_lock_all(self, line->assertion, win)
                          : mpi_win_lock(self, lock_type, line->target, line->assertion, win);
    case WINDOW_UNLOCKED:
        return is_for_all ? mpi_win_unlock_all(self, win) : mpi_win_unlock(self, line->target, win);
    default:
        return is_for_all ? mpi_win_flush_all(self, win, step == WINDOW_FLUSHED_LOCALLY)
                          : mpi_win_flush(self, line->target, win, step == WINDOW_FLUSHED_LOCALLY);
    }
}

static void play_step(struct player *player, struct action *action, enum window_step step)
{
    static const char *const calls[WINDOW_SYNCED] = {
        "MPI_Win_create", "MPI_Win_free",     "MPI_Win_fence",      "MPI_Win_post",
        "MPI_Win_start",  "MPI_Win_complete", "MPI_Win_wait",       "MPI_Win_lock",
        "MPI_Win_unlock", "MPI_Win_flush",    "MPI_Win_flush_local"};
    struct step_line line = {.number = read_number(action)};

    if (step != WINDOW_CREATED)
        line.win = with_number(player, action, line.number);
    line.target = (int)action_integer(action, "a target", ALL_TARGETS,
                                      line.win ? line.win->comm->size - 1 : 0);
    line.is_exclusive = action_integer(action, "a kind of lock", false, true);
    line.assertion = (int)action_integer(action, "an assertion", 0, INT_MAX);
    if (step == WINDOW_POSTED || step == WINDOW_STARTED) {
        line.group = comms_read_group(action);
        line.group = line.group ? line.group : group_build(&(struct group_builder){0});
    }
    player_enter(player, action, calls[step]);
    player_check(player, action, take_step(player, action, step, &line));
    if (line.group)
        group_release(line.group);
}

/* Any that suits the type costs the same. */
static struct op *op_for(struct rank *self, const struct action *action,
                         const struct datatype *type)
{
    static const MPI_Op choices[] = {MPI_SUM, MPI_BOR, MPI_LOR, MPI_MAXLOC};
    bool reduces = !action->options[OPTION_REPLACE] && !action->options[OPTION_NO_OP];
    struct op *op = NULL;

    for (size_t i = 0; reduces && i < LENGTH_OF(choices); i++)
        if (check_op(self, "op", choices[i], &op) == MPI_SUCCESS &&
            check_accumulation(self, op, type) == MPI_SUCCESS)
            return op;
    check_op(self, "op", action->options[OPTION_NO_OP] ? MPI_NO_OP : MPI_REPLACE, &op);
    return op;
}

static int start_access(struct rank *self, const struct action *action, enum access_kind kind,
                        struct win *win, int target, const struct buffer *data, MPI_Request *handle)
{
    struct win *member = win_member(win, target);

    member->base = action_buffer(action, data->count + 1, data->type).address;
    member->size = (MPI_Aint)((data->count + 1) * data->type->extent);
    if (kind == ACCESS_PUT)
        return mpi_rput(self, data, target, 0, data->count, data->type, win, handle);
    if (kind == ACCESS_GET)
        return mpi_rget(self, data, target, 0, data->count, data->type, win, handle);
    if (kind == ACCESS_COMPARE_AND_SWAP)
        return mpi_compare_and_swap(self, member->base, member->base, member->base, data->type,
                                    target, 0, win);
    return mpi_rget_accumulate(self, data, kind == ACCESS_ACCUMULATE ? NULL : data, target, 0,
                               data->count, data->type, op_for(self, action, data->type), win,
                               handle);
}

static void play_access(struct player *player, struct action *action, enum access_kind kind)
{
    static const char *const calls[] = {"MPI_Put", "MPI_Get", "MPI_Accumulate",
                                        "MPI_Get_accumulate", "MPI_Compare_and_swap"};
    struct win *win = with_number(player, action, read_number(action));
    int target = (int)action_integer(action, "a target", 0, win->comm->size - 1);
    MPI_Count count = action_count(action);
    struct buffer data = action_buffer(action, count, action_type(action, player->usual_type));
    bool has_request = action->has_option[OPTION_ID] && kind != ACCESS_COMPARE_AND_SWAP;
    MPI_Request handle = MPI_REQUEST_NULL;

    player_enter(player, action, calls[kind]);
    player_check(
        player, action,
        start_access(player->self, action, kind, win, target, &data, has_request ? &handle : NULL));
    if (has_request)
        requests_add(player, action, handle_object(handle, HANDLE_REQUEST), handle, COLLECTIVE_KEY);
}

void play_win_await(struct player *player, struct action *action)
{
    struct win *win = with_number(player, action, read_number(action));
    long long writes = action_integer(action, "a number of writes", 0, LONG_MAX / 2);

    player_enter(player, action, "MPI_Win_sync");
    player_check(player, action, win_await_writes(win, (uint64_t)writes));
    OBSERVE(errand_polled(player->self, &win->spin));
}

bool play_one_sided(struct player *player, struct action *action)
{
    for (enum access_kind kind = ACCESS_PUT; kind <= ACCESS_COMPARE_AND_SWAP; kind++) {
        if (strcmp(action->name, trace_access_names[kind]) == 0) {
            play_access(player, action, kind);
            return true;
        }
    }
    for (enum window_step step = WINDOW_CREATED; step < WINDOW_SYNCED; step++) {
        if (strcmp(action->name, trace_window_steps[step]) == 0) {
            play_step(player, action, step);
            return true;
        }
    }
    return false;
}
