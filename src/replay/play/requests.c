/* The requests of a replay, which its lines name by number or by source, destination and tag. */
#include "base/memory.h"
#include "mpi/calls/request.h"
#include "mpi/core/observers.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/polling.h"
#include "replay/play/player.h"

#include <limits.h>
#include <stdlib.h>

struct played {
    struct list in_pending, among_alike; /* the second only without a number */
    struct request *request;
    MPI_Request handle;
    long long id;
    struct request_key key;
    bool is_pending, is_in_batch;
};

static void make_pending(struct player *player, struct played *played)
{
    played->is_pending = true;
    list_append(&player->pending, &played->in_pending);
}

static void unlist(struct played *played)
{
    if (played->is_pending)
        list_remove(&played->in_pending);
    played->is_pending = false;
}

static void name_by_key(struct player *player, struct played *played)
{
    void **slot = map_slot(&player->by_key, &played->key, sizeof played->key);

    if (!*slot) {
        *slot = pool_take(sizeof(struct list));
        list_init(*slot);
    }
    list_append(*slot, &played->among_alike);
}

static void remove_name(struct player *player, struct played *played)
{
    if (played->id) {
        map_remove(&player->by_id, &played->id, sizeof played->id);
        return;
    }
    list_remove(&played->among_alike);
    if (list_is_empty(map_get(&player->by_key, &played->key, sizeof played->key)))
        pool_give(map_remove(&player->by_key, &played->key, sizeof played->key),
                  sizeof(struct list));
}

/* As MPI_Request_free does. */
static void release(struct played *played)
{
    struct request *request = played->request;

    OBSERVE(request_freed(request));
    if (played->handle)
        handle_destroy(played->handle);
    unlist(played);
    pool_give(played, sizeof *played);
    if (request->state == REQUEST_PENDING) {
        request->is_orphan = true;
        return;
    }
    if (request->state == REQUEST_COMPLETE && request->kind->retire)
        request->kind->retire(request);
    request->kind->destroy(request);
}

void requests_add(struct player *player, const struct action *action, struct request *request,
                  MPI_Request handle, struct request_key key)
{
    struct played *played = pool_take(sizeof *played);

    *played = (struct played){
        .request = request, .handle = handle, .id = action->options[OPTION_ID], .key = key};
    player->has_started_any = true;
    if (!played->id && action->has_option[OPTION_ID]) {
        release(played);
        return;
    }
    if (!played->id) {
        name_by_key(player, played);
    } else {
        void **slot = map_slot(&player->by_id, &played->id, sizeof played->id);
        if (*slot)
            source_refuse(action->rank, "request %lld exists already", played->id);
        *slot = played;
    }
    if (!request->is_persistent)
        make_pending(player, played);
}

static struct played *with_id(struct player *player, const struct action *action, long long id)
{
    struct played *played = map_get(&player->by_id, &id, sizeof id);

    if (!played)
        source_refuse(action->rank, "there is no request %lld", id);
    return played;
}

/* NULL if there is none, as a test may have completed it. */
static struct played *read_request(struct player *player, struct action *action)
{
    struct request_key key;

    key.source = (int)action_integer(action, "a source", INT_MIN, INT_MAX);
    key.destination = (int)action_integer(action, "a destination", INT_MIN, INT_MAX);
    key.tag = (int)action_integer(action, "a tag", INT_MIN, INT_MAX);
    if (action->has_option[OPTION_ID])
        return with_id(player, action, action->options[OPTION_ID]);
    if (!player->has_started_any)
        source_refuse(action->rank, "no request was started before this '%s'", action->name);
    if (key.tag <= TRACE_COLLECTIVE_TAG)
        key = COLLECTIVE_KEY;

    struct list *alike = map_get(&player->by_key, &key, sizeof key);
    return alike ? CONTAINER_OF(alike->next, struct played, among_alike) : NULL;
}

/* Sizes may disagree in a trace that was written by hand, and no data is lost by it. */
static void finish(struct player *player, struct played *played)
{
    request_finish(played->request, MPI_STATUS_IGNORE);
    unlist(played);
    if (played->request->is_persistent)
        return;
    remove_name(player, played);
    release(played);
}

static void add_to_batch(struct player *player, struct played *played)
{
    if (!played || !played->is_pending || played->is_in_batch)
        return;
    played->is_in_batch = true;
    player->batch.items = make_room(player->batch.items, player->batch.count,
                                    &player->batch.capacity, sizeof(struct played *));
    player->batch.items[player->batch.count++] = played;
}

static void await_batch(struct player *player)
{
    size_t count = player->batch.count;
    struct request **requests = pool_take((count + 1) * sizeof(struct request *));

    for (size_t i = 0; i < count; i++)
        requests[i] = player->batch.items[i]->request;
    requests_await(player->self, requests, (int)count);
    for (size_t i = 0; i < count; i++) {
        player->batch.items[i]->is_in_batch = false;
        finish(player, player->batch.items[i]);
    }
    player->batch.count = 0;
    pool_give(requests, (count + 1) * sizeof(struct request *));
}

static void await_all(struct player *player)
{
    LIST_EACH (node, &player->pending)
        add_to_batch(player, CONTAINER_OF(node, struct played, in_pending));
    await_batch(player);
}

void play_wait(struct player *player, struct action *action)
{
    add_to_batch(player, read_request(player, action));
    if (action->options[OPTION_MORE])
        return;
    player_enter(player, action, player->batch.count > 1 ? "MPI_Waitall" : "MPI_Wait");
    await_batch(player);
}

void play_waitall(struct player *player, struct action *action)
{
    if (action_has_field(action))
        action_count(action);
    player_enter(player, action, "MPI_Waitall");
    await_all(player);
}

void play_test(struct player *player, struct action *action)
{
    struct played *played = read_request(player, action);

    player_enter(player, action, "MPI_Test");
    if (!played || !played->is_pending || played->is_in_batch)
        return;
    if (poll_look(player->self, POLL_TEST, poll_is_complete, played->request))
        finish(player, played);
}

void play_poll(struct player *player, struct action *action)
{
    enum poll_kind kind = (enum poll_kind)action_integer(action, "a kind", 0, POLL_KINDS - 1);

    player_enter(player, action, kind == POLL_IPROBE ? "MPI_Iprobe" : "MPI_Test");
    poll_look(player->self, kind, NULL, NULL);
}

static struct played *read_id(struct player *player, struct action *action)
{
    struct played *played =
        with_id(player, action, action_integer(action, "a request", 1, LONG_MAX / 2));

    if (played->is_in_batch)
        source_refuse(action->rank, "request %lld is being waited for", played->id);
    return played;
}

struct request *requests_read(struct player *player, struct action *action)
{
    return read_id(player, action)->request;
}

void play_start(struct player *player, struct action *action)
{
    struct played *played = read_id(player, action);

    player_enter(player, action, "MPI_Start");
    if (mpi_start(player->self, played->request) != MPI_SUCCESS)
        source_refuse(action->rank, "request %lld is active, or not persistent", played->id);
    make_pending(player, played);
}

void play_free(struct player *player, struct action *action)
{
    struct played *played = read_id(player, action);

    action_finish(action);
    remove_name(player, played);
    release(played);
}

static void release_value(void *played)
{
    release(played);
}

void requests_conclude(struct player *player)
{
    if (!list_is_empty(&player->pending))
        await_all(player);
    map_destroy(&player->by_id, release_value);
    map_destroy(&player->by_key, NULL);
    free(player->batch.items);
    player->batch.items = NULL;
    player->batch.capacity = 0;
}
