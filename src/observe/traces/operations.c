#include "observe/traces/operations.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "mpi/coll/steps.h"
#include "mpi/comm/topology.h"
#include "mpi/io/file.h"
#include "mpi/p2p/exchange.h"
#include "observe/traces/events.h"
#include "observe/traces/objects.h"

#include <stdlib.h>

/* The event that is due when a request is found complete. */
struct ending {
    struct traced_operation operation;
    unsigned thread;
    bool is_due;       /* false for a whole, and for a persistent collective between its starts */
    bool is_kept;      /* for the next start */
    bool is_unmatched; /* a receive that has no message yet */
    bool is_orphan;    /* freed in that state */
    const struct request *parts[2];
};

struct traced_thread {
    double entry;
    struct traced_operation leaving; /* of the blocking collective that it is in, if that is set */
};

static struct map endings; /* by request */
static struct map claims;  /* from a message to the number that its matched probe gave it */
static struct map callers; /* by struct rank_thread */

uint64_t operation_next_id(void)
{
    static uint64_t last;

    return ++last;
}

static struct traced_thread *traced_thread_of(const struct rank *rank)
{
    void **slot = map_slot(&callers, &rank->caller, sizeof rank->caller);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct traced_thread));
    return *slot;
}

void operation_add(const struct rank *rank, struct traced_operation operation)
{
    events_add_operation(rank->process.index, rank->caller->number, rank->process.thread.clock,
                         &operation);
}

void operation_add_at_entry(const struct rank *rank, struct traced_operation operation)
{
    events_add_operation(rank->process.index, rank->caller->number, traced_thread_of(rank)->entry,
                         &operation);
}

static struct traced_operation as(enum operation_kind kind, struct traced_operation operation)
{
    operation.kind = kind;
    return operation;
}

static struct ending *ending_of(const struct request *request)
{
    return map_get(&endings, &request, sizeof request);
}

static struct ending *ending_create(const struct request *request)
{
    struct ending **ending = (struct ending **)map_slot(&endings, &request, sizeof request);

    if (!*ending)
        *ending = pool_take(sizeof **ending);
    **ending = (struct ending){.thread = request->owner->caller->number};
    return *ending;
}

static struct ending *expect(const struct request *request, enum operation_kind kind,
                             struct traced_operation operation)
{
    struct ending *ending = ending_create(request);

    ending->operation = as(kind, operation);
    ending->is_due = true;
    return ending;
}

static void forget(const struct request *request)
{
    struct ending *ending = map_remove(&endings, &request, sizeof request);

    if (ending)
        pool_give(ending, sizeof *ending);
}

static bool is_in_immediate_call(const struct rank *rank)
{
    const char *name = rank->caller->call ? rank->caller->call->name : "";

    return text_after(name, "MPI_I") || text_after(name, "MPI_Start") ||
           text_after(name, "MPI_File_i") || strstr(name, "_begin");
}

static void on_part_added(const struct request *whole, const struct request *part)
{
    struct ending *ending = ending_of(whole);

    /* A collective's messages are its own business. */
    if (!whole->kind || whole->kind == &schedule_kind)
        return;
    if (!ending || !ending->parts[0] || ending->parts[1])
        ending = ending_create(whole);
    ending->parts[ending->parts[0] != NULL] = part;
    forget(part);
}

/* The request of a buffered send is not the program's, and has no scope. */
static const struct comm *comm_of(const struct message *message)
{
    const struct call *call = message->from->caller->call;
    struct error_scope *scope = message->send->request.scope;

    if (!scope && call)
        scope = call->scope;
    return scope ? CONTAINER_OF(scope, struct comm, scope) : message->from->world;
}

/* A replay sends on the world, with the context that was recorded. */
static unsigned number_of(const struct comm *comm, unsigned context)
{
    if (context == comm->context)
        return traced_comm(comm)->number;
    return traced_comm(
               &(struct comm){.context = context, .group = comm->group, .peers = comm->peers})
        ->number;
}

static void on_send(const struct message *message, double date, int mode, bool is_blocking)
{
    unsigned context = message->entry.envelope.context;
    const struct comm *comm = context % CHANNELS == CHANNEL_USER ? comm_of(message) : NULL;

    (void)date, (void)is_blocking;
    if (!comm)
        return;

    const struct rank *self = message->from;
    const struct traced_operation send = {.object = number_of(comm, context),
                                          .peer =
                                              group_rank(comm->peers, message->to->process.index),
                                          .tag = message->entry.envelope.tag,
                                          .id = operation_next_id(),
                                          .sent = (uint64_t)message->bytes};
    bool is_immediate = is_in_immediate_call(self);

    operation_add_at_entry(self, as(is_immediate ? OPERATION_SEND_STARTS : OPERATION_SEND, send));
    if (is_immediate && mode == SEND_BUFFERED)
        operation_add(self, as(OPERATION_SEND_ENDS, send));
    else if (is_immediate)
        expect(&message->send->request, OPERATION_SEND_ENDS, send);
}

static bool is_in_call(const struct rank *rank, const char *name, const char *other)
{
    const struct call *call = rank->caller->call;

    return call && (text_after(call->name, name) || text_after(call->name, other));
}

/* Readers pair messages in the order in which receives start, and a matched probe starts one. */
static void on_probe(const struct rank *rank, const struct message *message)
{
    if (!is_in_call(rank, "MPI_Mprobe", "MPI_Improbe"))
        return;

    uint64_t id = operation_next_id();
    *map_slot(&claims, &message, sizeof message) = (void *)(uintptr_t)id;
    operation_add(rank, (struct traced_operation){.kind = OPERATION_RECEIVE_STARTS, .id = id});
}

static void on_receive(const struct receive *receive, double date)
{
    const struct request *request = &receive->request;

    (void)date;
    if (receive->entry.envelope.context % CHANNELS != CHANNEL_USER || !request->scope)
        return;

    const struct traced_operation operation = {
        .object = number_of(request_comm(request), receive->entry.envelope.context),
        .id = operation_next_id()};
    bool is_immediate = is_in_immediate_call(request->owner);
    if (is_immediate && !is_in_call(request->owner, "MPI_Imrecv", "MPI_Mrecv"))
        operation_add_at_entry(request->owner, as(OPERATION_RECEIVE_STARTS, operation));
    expect(request, is_immediate ? OPERATION_RECEIVE_ENDS : OPERATION_RECEIVE, operation)
        ->is_unmatched = true;
}

static void on_match(const struct message *message, const struct receive *receive)
{
    struct ending *ending = ending_of(&receive->request);

    if (!ending || !ending->is_unmatched)
        return;

    uintptr_t claim = (uintptr_t)map_remove(&claims, &message, sizeof message);
    if (claim) {
        ending->operation.kind = OPERATION_RECEIVE_ENDS;
        ending->operation.id = claim;
    }
    ending->is_unmatched = false;
    ending->operation.peer = message->entry.envelope.source;
    ending->operation.tag = message->entry.envelope.tag;
    ending->operation.received = (uint64_t)message->bytes;
    if (!ending->is_orphan)
        return;
    events_add_operation(message->to->process.index, ending->thread, engine_now,
                         &ending->operation);
    forget(&receive->request);
}

static void on_partitioned(const struct partitioned_news *news)
{
    const struct comm *comm = request_comm(news->request);
    const struct traced_operation operation = {.object = traced_comm_of_partitions(comm),
                                               .peer = group_rank(comm->peers, news->peer_process),
                                               .tag = news->tag,
                                               .id = operation_next_id(),
                                               .sent = (uint64_t)news->bytes,
                                               .received = (uint64_t)news->bytes};

    if (operation.peer == MPI_UNDEFINED)
        return;
    operation_add_at_entry(
        news->request->owner,
        as(news->is_send ? OPERATION_SEND_STARTS : OPERATION_RECEIVE_STARTS, operation));
    expect(news->request, news->is_send ? OPERATION_SEND_ENDS : OPERATION_RECEIVE_ENDS, operation);
}

static void end_request(const struct request *request)
{
    struct ending *ending = ending_of(request);

    if (!ending)
        return;
    for (size_t i = 0; i < LENGTH_OF(ending->parts) && ending->parts[i]; i++)
        end_request(ending->parts[i]);
    if (ending->is_due && request->is_cancelled)
        operation_add(request->owner, as(OPERATION_CANCELLED, ending->operation));
    else if (ending->is_due && !ending->is_unmatched)
        operation_add(request->owner, ending->operation);
    ending->is_due = false;
    if (!ending->is_kept)
        forget(request);
}

static void on_awaited(struct rank *rank, struct request *const *requests, int count)
{
    (void)rank;
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->state == REQUEST_COMPLETE)
            end_request(requests[i]);
}

static void on_freed(const struct request *request)
{
    struct ending *ending = ending_of(request);

    if (ending && ending->is_unmatched && !request->is_cancelled) {
        ending->is_orphan = true;
        return;
    }
    end_request(request);
    forget(request);
}

static uint64_t bytes_of_side(const struct planned_collective *planned, bool is_send)
{
    const struct blocks *blocks = is_send ? &planned->task->send : &planned->task->recv;
    int count = planned->schedule->comm->peer_count;
    uint64_t bytes = 0;

    if (!blocks->each.type)
        return 0;
    if (!blocks->list || !blocks->list->types)
        return (uint64_t)((blocks->total ? blocks->total : blocks->each.count) *
                          blocks->each.type->size);
    if (planned->collective->direction == AMONG_NEIGHBOURS) {
        const struct neighbours *neighbours = planned->task->state;
        count = is_send ? neighbours->destination_count : neighbours->source_count;
    }
    for (int i = 0; i < count; i++) {
        struct buffer block = block_at(blocks, count, i);
        bytes += (uint64_t)buffer_bytes(&block);
    }
    return bytes;
}

static struct traced_operation describe_collective(const struct planned_collective *planned)
{
    enum direction direction = planned->collective->direction;
    bool has_root = direction == TO_ROOT || direction == FROM_ROOT;
    struct traced_operation operation = {.is_root = has_root &&
                                                    planned->task->root == planned->task->team.rank,
                                         .object = traced_comm(planned->schedule->comm)->number,
                                         .peer = has_root ? planned->root : MPI_UNDEFINED,
                                         .id = operation_next_id(),
                                         .sent = bytes_of_side(planned, true),
                                         .received = bytes_of_side(planned, false),
                                         .collective = planned->collective};

    /* A broadcast has one buffer. */
    if (planned->collective->send == NOTHING && operation.is_root) {
        operation.sent = operation.received;
        operation.received = 0;
    }
    return operation;
}

static void start_collective(const struct rank *self, struct ending *ending)
{
    ending->is_due = true;
    ending->operation.id = operation_next_id();
    operation_add(self, as(OPERATION_COLLECTIVE_STARTS, ending->operation));
}

static void on_collective(const struct planned_collective *planned)
{
    const struct request *request = &planned->schedule->request;

    if (!planned->collective)
        return;

    const struct traced_operation operation = describe_collective(planned);
    if (planned->mode == COLL_BLOCKING) {
        operation_add_at_entry(request->owner, as(OPERATION_COLLECTIVE_ENTERED, operation));
        traced_thread_of(request->owner)->leaving = as(OPERATION_COLLECTIVE_LEFT, operation);
        return;
    }

    struct ending *ending = expect(request, OPERATION_COLLECTIVE_ENDS, operation);
    ending->is_due = false;
    ending->is_kept = planned->mode == COLL_PERSISTENT;
    if (!ending->is_kept)
        start_collective(request->owner, ending);
}

static void on_restart(const struct request *request)
{
    struct ending *ending = ending_of(request);

    if (ending && ending->is_kept)
        start_collective(request->owner, ending);
}

static void note_lifetime(const void *handle, enum operation_kind kind)
{
    const struct handle_slot *slot = &handle_slots[(uintptr_t)handle % MOST_HANDLES];
    const struct rank *self = (struct rank *)process_current;

    if (slot->kind != HANDLE_COMM || !self || !self->caller->call)
        return;

    struct traced_object *comm = traced_comm(slot->object);
    comm->has_lifetime = true;
    /* A local call is no event of its own, and has no entry. */
    (self->caller->call->is_observed ? operation_add_at_entry : operation_add)(
        self, (struct traced_operation){.kind = OPERATION_COMM_ENTERED});
    operation_add(self, (struct traced_operation){.kind = kind, .object = comm->number});
}

static void on_handle_given(const void *handle)
{
    note_lifetime(handle, OPERATION_COMM_MADE);
}

static void on_handle_settled(const void *handle)
{
    note_lifetime(handle, OPERATION_COMM_FREED);
}

static void on_file_opened(struct rank *rank, const struct file *file)
{
    operation_add(rank, (struct traced_operation){.kind = OPERATION_FILE_OPENED,
                                                  .object = traced_file(file),
                                                  .file_mode = file->amode});
}

static void on_file_closed(struct rank *rank, const struct file *file)
{
    operation_add(rank, (struct traced_operation){.kind = OPERATION_FILE_CLOSED,
                                                  .object = traced_file(file)});
}

static void on_file_access(const struct file_access *access)
{
    const struct rank *self = access->request->owner;
    const struct traced_operation operation = {.is_write = access->is_write,
                                               .is_collective = access->is_collective,
                                               .is_immediate = is_in_immediate_call(self),
                                               .object = traced_file(access->file),
                                               .id = operation_next_id(),
                                               .sent = (uint64_t)access->bytes_wanted,
                                               .received = (uint64_t)access->bytes_moved};

    operation_add_at_entry(self, as(OPERATION_FILE_STARTS, operation));
    if (operation.is_immediate)
        operation_add(self, as(OPERATION_FILE_ISSUED, operation));
    expect(access->request, OPERATION_FILE_ENDS, operation);
}

static void on_call_begun(struct rank *rank, const char *name, uintptr_t site)
{
    (void)name, (void)site;
    *traced_thread_of(rank) = (struct traced_thread){.entry = rank->process.thread.clock};
}

static void on_call_ended(struct rank *rank)
{
    const struct traced_thread *caller = traced_thread_of(rank);

    if (caller->leaving.collective)
        operation_add(rank, caller->leaving);
}

static void on_thread_ended(struct rank *rank)
{
    free(map_remove(&callers, &rank->caller, sizeof rank->caller));
}

void operations_observe(void)
{
    static struct observer observer = {.call_begun = on_call_begun,
                                       .call_ended = on_call_ended,
                                       .thread_ended = on_thread_ended,
                                       .part_added = on_part_added,
                                       .send_posted = on_send,
                                       .receive_posted = on_receive,
                                       .matched = on_match,
                                       .probed = on_probe,
                                       .partitioned_started = on_partitioned,
                                       .requests_awaited = on_awaited,
                                       .request_restarted = on_restart,
                                       .request_freed = on_freed,
                                       .collective_planned = on_collective,
                                       .handle_given = on_handle_given,
                                       .handle_settled = on_handle_settled,
                                       .file_opened = on_file_opened,
                                       .file_closed = on_file_closed,
                                       .file_accessed = on_file_access};

    observers_add(&observer);
}
