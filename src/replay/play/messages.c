/* Sends, receives and probes. All are among the ranks of the world, in some context. */
#include "base/memory.h"
#include "mpi/calls/point_to_point.h"
#include "mpi/core/job.h"
#include "mpi/core/observers.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/buffered.h"
#include "mpi/p2p/exchange.h"
#include "mpi/p2p/internal.h"
#include "replay/play/player.h"

#include <limits.h>
#include <string.h>

enum {
    SIMGRIDS_OTHER_ANY_SOURCE = -555
};

static void destroy_send(struct request *request)
{
    pool_give(CONTAINER_OF(request, struct send, request), sizeof(struct send));
}

static const struct request_kind send_kind = {
    .retire = send_retire, .describe = send_describe, .destroy = destroy_send};

static int read_peer(struct player *player, struct action *action, bool may_be_any)
{
    int last = player->self->job->group->size - 1;
    int peer = (int)action_integer(action, "a rank", INT_MIN, INT_MAX);

    if (peer == TRACE_PROC_NULL)
        return MPI_PROC_NULL;
    if (may_be_any && (peer == TRACE_ANY_SOURCE || peer == SIMGRIDS_OTHER_ANY_SOURCE))
        return MPI_ANY_SOURCE;
    /* SimGrid writes the same number for any source and for none. */
    if (peer == TRACE_ANY_SOURCE)
        return MPI_PROC_NULL;
    if (peer < 0 || peer > last)
        source_refuse(action->rank, "'%s' names rank %d, but the ranks are 0 to %d", action->name,
                      peer, last);
    return peer;
}

static int read_tag(struct action *action, bool may_be_any)
{
    int tag = (int)action_integer(action, "a tag", may_be_any ? TRACE_ANY_TAG : 0, INT_MAX);

    return tag == TRACE_ANY_TAG ? MPI_ANY_TAG : tag;
}

struct envelope messages_read_envelope(struct player *player, struct action *action,
                                       bool may_be_any)
{
    struct envelope envelope = {.context = player_world(player)->context};

    if (action->has_option[OPTION_CONTEXT])
        envelope.context = (uint32_t)action->options[OPTION_CONTEXT];
    envelope.source = read_peer(player, action, may_be_any);
    envelope.tag = read_tag(action, may_be_any);
    return envelope;
}

static void post(struct player *player, struct send *send, struct envelope to,
                 const struct buffer *data, enum send_mode mode, bool is_blocking)
{
    struct rank *self = player->self;
    struct comm *world = player_world(player);

    request_init(&send->request, &send_kind, self, &world->scope);
    send->message = NULL;
    if (to.source == MPI_PROC_NULL) {
        send->request.state = REQUEST_COMPLETE;
        return;
    }

    struct destination destination = {.rank = rank_at(to.source),
                                      .envelope = {to.context, self->process.index, to.tag}};
    if (mode != SEND_BUFFERED) {
        send_post(send, destination, data, mode, is_blocking, &self->process.thread.clock);
        return;
    }
    if (!world->buffer)
        bsend_attach(self, &world->buffer, MPI_BUFFER_AUTOMATIC, 0);
    bsend_post(send, world, destination, data, is_blocking);
}

static void send_in_mode(struct player *player, struct action *action, enum send_mode mode,
                         bool is_blocking)
{
    static const char *const calls[][2] = {[SEND_STANDARD] = {"MPI_Isend", "MPI_Send"},
                                           [SEND_BUFFERED] = {"MPI_Ibsend", "MPI_Bsend"},
                                           [SEND_SYNCHRONOUS] = {"MPI_Issend", "MPI_Ssend"}};
    struct envelope to = messages_read_envelope(player, action, false);
    MPI_Count count = action_count(action);
    struct buffer data = action_buffer(action, count, action_type(action, player->usual_type));
    struct send *send = pool_take(sizeof *send);

    player_enter(player, action, calls[mode][is_blocking]);
    post(player, send, to, &data, mode, is_blocking);
    if (is_blocking) {
        request_run(&send->request, MPI_STATUS_IGNORE);
        destroy_send(&send->request);
    } else {
        requests_add(player, action, &send->request, NULL,
                     (struct request_key){action->rank, to.source, to.tag});
    }
}

bool play_send(struct player *player, struct action *action)
{
    if (!strstr(action->name, "send"))
        return false;
    for (enum send_mode mode = SEND_STANDARD; mode <= SEND_SYNCHRONOUS; mode++) {
        for (int is_blocking = false; is_blocking <= true; is_blocking++) {
            if (strcasecmp(action->name, trace_send_names[mode][is_blocking]) == 0) {
                send_in_mode(player, action, mode, is_blocking);
                return true;
            }
        }
    }
    return false;
}

void play_receive(struct player *player, struct action *action)
{
    struct rank *self = player->self;
    bool is_blocking = strcmp(action->name, "recv") == 0;
    struct envelope pattern = messages_read_envelope(player, action, true);
    /* A negative count is for a size that a probe must find. */
    bool probes = action->rest[strspn(action->rest, " \t")] == '-';
    MPI_Count count = probes ? action_integer(action, "a count", INT_MIN, 0) : action_count(action);
    struct buffer room =
        action_buffer(action, probes ? 0 : count, action_type(action, player->usual_type));

    player_enter(player, action, is_blocking ? "MPI_Recv" : "MPI_Irecv");
    if (probes)
        mpi_probe(self, pattern.source, pattern.tag, player_world(player), MPI_STATUS_IGNORE);

    struct receive *receive =
        receive_create(self, player_world(player), &room, pattern.source, pattern.tag);
    receive->entry.envelope.context = pattern.context;
    receive_begin(receive);
    if (is_blocking) {
        request_run(&receive->request, MPI_STATUS_IGNORE);
        receive->request.kind->destroy(&receive->request);
        return;
    }

    struct request_key key = {pattern.source == MPI_ANY_SOURCE ? TRACE_ANY_SOURCE : pattern.source,
                              action->rank,
                              pattern.tag == MPI_ANY_TAG ? TRACE_ANY_TAG : pattern.tag};
    requests_add(player, action, &receive->request, NULL, key);
}

void play_sendrecv(struct player *player, struct action *action)
{
    MPI_Count send_count = action_count(action);
    int destination = read_peer(player, action, false);
    MPI_Count receive_count = action_count(action);
    int source = read_peer(player, action, true);
    struct buffer data = action_buffer(action, send_count, action_type(action, player->usual_type));
    struct buffer room =
        action_buffer(action, receive_count, action_type(action, player->usual_type));

    player_enter(player, action, "MPI_Sendrecv");
    mpi_sendrecv(player->self, &data, destination, 0, &room, source, 0, player_world(player),
                 MPI_STATUS_IGNORE);
}

void play_probe(struct player *player, struct action *action)
{
    struct envelope pattern = messages_read_envelope(player, action, true);

    player_enter(player, action, "MPI_Probe");
    if (pattern.source == MPI_PROC_NULL)
        return;

    struct message *message = NULL;
    if (probe_await(player->self, player_world(player), pattern, &message) != MPI_SUCCESS)
        source_refuse(action->rank, "the probe has failed");
    OBSERVE(probed(player->self, message));
}

void play_flush(struct player *player, struct action *action)
{
    player_enter(player, action, "MPI_Buffer_flush");
    bsend_flush(player->self, player_world(player)->buffer, NULL);
}
