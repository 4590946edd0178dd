#include "observe/analysis/messages.h"

#include "base/memory.h"
#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"
#include "observe/analysis/errands.h"
#include "observe/analysis/links.h"
#include "process/life.h"

#include <sys/param.h>

/* A message, from its send until both sides know of its end. */
struct flight {
    int references;
    bool is_eager, is_matched, has_arrived;
    struct message_record record;
    struct site *site;
    struct moment moment;
    struct readiness sender, receiver;
    struct journey journey;
};

enum role {
    ROLE_PART, /* that is yet to be posted */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_WHOLE
};

/* What is known of a request. One that is freed unseen stays until its address is used again. */
struct note {
    enum role role;
    struct actor actor; /* a whole's own; of a receive, a copy of its poster's */
    const struct request *whole;
    struct flight *flight;
};

/* By the address of the transfer, and of the request. */
static struct word_map flights, notes;

static void *find(const struct word_map *map, const void *address)
{
    return word_map_get(map, (uintptr_t)address);
}

static void *take(struct word_map *map, const void *address)
{
    return word_map_remove(map, (uintptr_t)address);
}

static struct flight *hold(struct flight *flight)
{
    flight->references++;
    return flight;
}

static void release(struct flight *flight)
{
    if (!flight || --flight->references > 0)
        return;
    moment_release(&flight->moment);
    pool_give(flight, sizeof *flight);
}

static void discard(struct note *note)
{
    if (!note)
        return;
    moment_release(&note->actor.moment);
    release(note->flight);
    pool_give(note, sizeof *note);
}

static struct note *note_of(const struct request *request)
{
    struct note *note = find(&notes, request);

    return note && note->actor.rank == request->owner->process.index ? note : NULL;
}

/* It has no actor yet. */
static struct note *add_note(const struct request *request, enum role role,
                             const struct request *whole)
{
    void **slot = word_map_slot(&notes, (uintptr_t)request);
    struct note *note = pool_take(sizeof *note);

    discard(*slot);
    note->role = role;
    note->whole = whole;
    note->flight = NULL;
    note->actor.rank = request->owner->process.index;
    note->actor.moment.path = NULL;
    *slot = note;
    return note;
}

/* The note that a part was given when it was added. Any other is stale. */
static struct note *part_note_of(const struct request *request)
{
    struct note *note = note_of(request);

    return note && note->role == ROLE_PART ? note : NULL;
}

/* Fills `copy`, which holds no moment yet, with the state in which the request is posted. */
static void post(const struct request *request, const struct note *part, double date,
                 struct actor *copy)
{
    struct note *whole = part ? note_of(part->whole) : NULL;

    if (!whole) {
        profile_post(profile_of_caller(request->owner), date, copy);
        return;
    }
    if (whole->actor.site)
        actor_advance(&whole->actor, date);
    /* A step of a collective is late because of whoever entered the collective last. */
    *copy = whole->actor;
    copy->moment = moment_copy(&whole->actor.moment);
}

static void on_part_added(const struct request *whole, const struct request *part)
{
    const struct note *known = note_of(whole);

    if (!known || known->role != ROLE_WHOLE) {
        struct note *note = add_note(whole, ROLE_WHOLE, NULL);
        post(whole, NULL, whole->owner->process.thread.clock, &note->actor);
    }
    add_note(part, ROLE_PART, whole);
}

static void on_send_posted(const struct message *message, double date, int mode, bool is_blocking)
{
    const struct request *request = &message->send->request;
    bool is_internal = message->entry.envelope.context % CHANNELS != CHANNEL_USER;
    struct note *part = part_note_of(request);
    struct flight *flight = pool_take(sizeof *flight);
    void **slot = word_map_slot(&flights, (uintptr_t)&message->transfer);
    struct actor sender;

    (void)mode;
    (void)is_blocking;
    release(*slot);
    *slot = flight;
    post(request, part, date, &sender);
    flight->references = 1;
    flight->is_eager = message->is_eager;
    flight->is_matched = flight->has_arrived = false;
    flight->record = (struct message_record){
        .from = message->from->process.index,
        .to = message->to->process.index,
        .from_thread = sender.thread,
        .tag = message->entry.envelope.tag,
        .kind = is_internal ? MESSAGE_COLLECTIVE : MESSAGE_POINT_TO_POINT,
        .is_internal = is_internal,
        .bytes = (double)message->bytes,
        .sent = date,
        .send_order = next_order(),
    };
    flight->site = sender.site;
    flight->moment = sender.moment;
    flight->sender = sender.ready;
    flight->sender.kind = is_internal ? LATE_TO_COLLECTIVE : LATE_SENDER;
    profile_of(sender.rank)->tally.bytes_sent += flight->record.bytes;
    if (sender.site)
        sender.site->tally.bytes_sent += flight->record.bytes;
    if (!message->holds_sender)
        return;

    struct note *note = part ? part : add_note(request, ROLE_SEND, NULL);
    note->role = ROLE_SEND;
    note->flight = hold(flight);
}

static void on_receive_posted(const struct receive *receive, double date)
{
    const struct request *request = &receive->request;
    struct note *part = part_note_of(request);
    struct note *note = part ? part : add_note(request, ROLE_RECEIVE, NULL);

    note->role = ROLE_RECEIVE;
    post(request, part, date, &note->actor);
}

static void forget_if_over(const struct transfer *transfer, const struct flight *flight)
{
    if (flight->has_arrived && flight->is_matched)
        release(take(&flights, transfer));
}

static void on_matched(const struct message *message, const struct receive *receive)
{
    struct flight *flight = find(&flights, &message->transfer);
    struct note *note = note_of(&receive->request);

    note->flight = hold(flight);
    profile_of(note->actor.rank)->tally.bytes_received += flight->record.bytes;
    if (note->actor.site)
        note->actor.site->tally.bytes_received += flight->record.bytes;
    flight->is_matched = true;
    flight->record.to_thread = note->actor.thread;
    flight->record.awaited = note->actor.moment.date;
    flight->receiver = note->actor.ready;
    flight->receiver.kind = flight->record.is_internal ? LATE_TO_COLLECTIVE : LATE_RECEIVER;
    if (!flight->is_eager)
        moment_await(&flight->moment, &note->actor.moment);
    forget_if_over(&message->transfer, flight);
}

/* It has waited for all that its receiver did before the call in which it looks. */
static void on_noticed(const struct message *message)
{
    struct flight *flight = find(&flights, &message->transfer);
    const struct actor *receiver =
        &profile_of_thread(flight->record.to, flight->record.to_thread)->actor;

    if (receiver->moment.date > engine_now || receiver->moment.date <= flight->receiver.date)
        return;
    moment_await(&flight->moment, &receiver->moment);
    flight->receiver.date = receiver->moment.date;
    flight->receiver.rank = receiver->rank;
    flight->receiver.thread = receiver->thread;
}

static void on_probed(const struct rank *rank, const struct message *message)
{
    const struct flight *flight = find(&flights, &message->transfer);

    profile_await(profile_of_caller(rank), &flight->moment, flight->sender, 0);
}

static void on_departed(const struct passage *passage)
{
    struct flight *flight = find(&flights, passage->transfer);

    if (!flight || errand_exists(passage->transfer)) {
        errand_depart(passage);
        return;
    }
    flight->record.departure = engine_now;
    links_enter(passage, &flight->journey);
}

static void on_arrived(const struct passage *passage)
{
    struct flight *flight = find(&flights, passage->transfer);

    TELL_LISTENERS(passage, passage);
    if (!flight || errand_exists(passage->transfer)) {
        errand_arrive(passage);
        return;
    }
    flight->has_arrived = true;
    flight->record.arrival = engine_now;
    moment_advance(&flight->moment, engine_now,
                   (struct spending){.place = flight->site ? &flight->site->in_network : NULL,
                                     .resource = links_leave(passage, &flight->journey),
                                     .rank = flight->record.to,
                                     .thread = flight->record.to_thread,
                                     .is_network = true});
    forget_if_over(passage->transfer, flight);
}

static void pass_on(const struct request *request, const struct note *note,
                    const struct moment *end, struct readiness ready, double arrival)
{
    struct note *whole = note->whole ? note_of(note->whole) : NULL;

    if (whole)
        actor_await(&whole->actor, end, ready, arrival);
    else
        profile_await(profile_of_caller(request->owner), end, ready, arrival);
}

static void see_message(const struct request *request, const struct note *note)
{
    struct flight *flight = note->flight;
    struct message_record *record = &flight->record;

    if (note->role == ROLE_SEND) {
        pass_on(request, note, &flight->moment, flight->receiver, record->arrival);
        return;
    }
    pass_on(request, note, &flight->moment, flight->sender, record->arrival);
    record->received = note->whole ? record->awaited : request->owner->process.thread.clock;
    record->received = MAX(record->received, record->arrival);
    TELL_LISTENERS(message, record);
}

static void see_request(const struct request *request)
{
    struct note *note = take(&notes, request);

    if (note && note->actor.rank == request->owner->process.index) {
        const struct actor *actor = &note->actor;

        if (note->role == ROLE_WHOLE)
            pass_on(request, note, &actor->moment, actor->ready, actor->last_arrival);
        else if (note->flight && note->flight->has_arrived)
            see_message(request, note);
    }
    discard(note);
    if (errand_exists(request))
        errand_see_request(request);
}

/* From another stack, there is no telling which of the owner's threads has waited. */
static void on_request_seen(const struct request *request)
{
    const struct process *owner = &request->owner->process;

    if (UNLIKELY(profiles_of_threads.count > 0) && process_running() != owner) {
        const struct note *note = note_of(request);
        if (!note || !note->whole)
            return;
    }
    see_request(request);
}

static void on_requests_awaited(struct rank *rank, struct request *const *requests, int count)
{
    (void)rank;
    for (int i = 0; UNLIKELY(profiles_of_threads.count > 0) && i < count; i++)
        if (requests[i] && requests[i]->state == REQUEST_COMPLETE)
            see_request(requests[i]);
}

void messages_observe(struct observer *observer)
{
    observer->part_added = on_part_added;
    observer->send_posted = on_send_posted;
    observer->receive_posted = on_receive_posted;
    observer->matched = on_matched;
    observer->noticed = on_noticed;
    observer->probed = on_probed;
    observer->request_seen = on_request_seen;
    observer->requests_awaited = on_requests_awaited;
    observer->departed = on_departed;
    observer->arrived = on_arrived;
}
