#include "observe/analysis/messages.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"
#include "observe/analysis/links.h"
#include "observe/analysis/ranks.h"

#include <math.h>

/* A message, from its send until both sides know of its end. */
struct flight {
    int references;
    bool is_eager, is_matched, has_arrived;
    bool is_signal; /* no point-to-point send posted it */
    struct message_record record;
    struct site *site;
    struct moment moment;
    struct readiness sender, receiver;
    struct limit limit;
};

enum role {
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
static struct map flights, notes;

/* The latest signal to arrive, as its transfer may go straight back with a reply. */
static struct {
    const struct transfer *transfer;
    double departure, arrival;
} last_signal;

bool messages_escaped_tracking(void)
{
    return last_signal.transfer != NULL;
}

static void *find(const struct map *map, const void *address)
{
    return map_get(map, &address, sizeof address);
}

static void *take(struct map *map, const void *address)
{
    return map_remove(map, &address, sizeof address);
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

static struct flight *add_flight(const struct transfer *transfer, struct message_record record)
{
    void **slot = map_slot(&flights, &transfer, sizeof(struct transfer *));
    struct flight *flight = pool_take(sizeof *flight);

    release(*slot);
    *flight = (struct flight){.references = 1, .record = record};
    flight->record.send_order = next_order();
    *slot = flight;
    return flight;
}

static void discard(struct note *note)
{
    if (!note)
        return;
    moment_release(&note->actor.moment);
    release(note->flight);
    pool_give(note, sizeof *note);
}

static struct note *add_note(const struct request *request, enum role role,
                             const struct request *whole)
{
    void **slot = map_slot(&notes, &request, sizeof(struct request *));
    struct note *note = pool_take(sizeof *note);

    discard(*slot);
    *note =
        (struct note){.role = role, .actor.rank = request->owner->process.index, .whole = whole};
    *slot = note;
    return note;
}

static struct note *note_of(const struct request *request)
{
    struct note *note = find(&notes, request);

    return note && note->actor.rank == request->owner->process.index ? note : NULL;
}

static const struct request *whole_of(const struct request *request)
{
    const struct note *note = note_of(request);

    return note ? note->whole : NULL;
}

/* Fills `copy`, which holds no moment yet, with the state in which the request is posted. */
static void post(const struct request *request, double date, struct actor *copy)
{
    const struct request *whole = whole_of(request);
    struct note *note = whole ? note_of(whole) : NULL;
    struct actor *actor = note ? &note->actor : &profile_of(request->owner->process.index)->actor;
    /* A step of a collective is late because of whoever entered the collective last. */
    struct readiness ready = note ? actor->ready : (struct readiness){date, actor->rank, 0};

    if (actor->site)
        actor_advance(actor, date);
    *copy = (struct actor){.rank = actor->rank, .site = actor->site, .ready = ready};
    moment_assign(&copy->moment, &actor->moment);
}

static void on_part_added(const struct request *whole, const struct request *part)
{
    const struct note *known = note_of(whole);

    if (!known || known->role != ROLE_WHOLE) {
        struct note *note = add_note(whole, ROLE_WHOLE, NULL);
        post(whole, whole->owner->process.thread.clock, &note->actor);
    }
    add_note(part, ROLE_SEND, whole);
}

static void count_bytes(const struct actor *actor, struct tally bytes)
{
    tally_add(&profile_of(actor->rank)->tally, &bytes);
    if (actor->site)
        tally_add(&actor->site->tally, &bytes);
}

static void on_send_posted(const struct message *message, double date, int mode, bool is_blocking)
{
    const struct request *request = &message->send->request;
    struct message_record record = {
        .from = message->from->process.index,
        .to = message->to->process.index,
        .tag = message->entry.envelope.tag,
        .is_internal = message->entry.envelope.context % CHANNELS != CHANNEL_USER,
        .bytes = (double)message->bytes,
        .sent = date,
    };
    struct flight *flight = add_flight(&message->transfer, record);
    struct actor sender;

    (void)mode;
    (void)is_blocking;
    post(request, date, &sender);
    count_bytes(&sender, (struct tally){.bytes_sent = record.bytes});
    flight->is_eager = message->is_eager;
    flight->site = sender.site;
    flight->moment = sender.moment;
    flight->sender = sender.ready;
    flight->sender.kind = record.is_internal ? LATE_TO_COLLECTIVE : LATE_SENDER;
    if (message->holds_sender)
        add_note(request, ROLE_SEND, whole_of(request))->flight = hold(flight);
}

static void on_receive_posted(const struct receive *receive, double date)
{
    const struct request *request = &receive->request;

    post(request, date, &add_note(request, ROLE_RECEIVE, whole_of(request))->actor);
}

static void forget_if_over(const struct transfer *transfer, const struct flight *flight)
{
    if (flight->has_arrived && (flight->is_matched || flight->is_signal))
        release(take(&flights, transfer));
}

static void on_matched(const struct message *message, const struct receive *receive)
{
    struct flight *flight = find(&flights, &message->transfer);
    struct note *note = note_of(&receive->request);

    note->flight = hold(flight);
    count_bytes(&note->actor, (struct tally){.bytes_received = flight->record.bytes});
    flight->is_matched = true;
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
    const struct actor *receiver = &profile_of(flight->record.to)->actor;

    if (receiver->moment.date > engine_now || receiver->moment.date <= flight->receiver.date)
        return;
    moment_await(&flight->moment, &receiver->moment);
    flight->receiver.date = receiver->moment.date;
    flight->receiver.rank = receiver->rank;
}

static void on_probed(const struct rank *rank, const struct message *message)
{
    const struct flight *flight = find(&flights, &message->transfer);

    profile_await(profile_of(rank->process.index), &flight->moment, flight->sender, 0);
}

static void on_departed(const struct passage *passage)
{
    struct flight *flight = find(&flights, passage->transfer);

    /* One that has arrived was cancelled, and its memory is used again. */
    if (!flight || flight->has_arrived) {
        bool is_reply =
            last_signal.transfer == passage->transfer && last_signal.arrival == engine_now;

        flight = add_flight(passage->transfer,
                            (struct message_record){.from = passage->from->process.index,
                                                    .to = passage->to->process.index,
                                                    .is_internal = true,
                                                    .bytes = passage->bytes,
                                                    .sent = engine_now,
                                                    .awaited = engine_now});
        flight->is_signal = true;
        flight->sender.date = is_reply ? last_signal.departure : engine_now;
    }
    flight->record.departure = engine_now;
    links_enter(passage, &flight->limit);
}

static void deliver_signal(const struct passage *passage, struct flight *flight,
                           struct account *link)
{
    struct rank_profile *receiver = profile_of(flight->record.to);

    last_signal.transfer = passage->transfer;
    last_signal.departure = receiver->signal.departure = flight->sender.date;
    last_signal.arrival = receiver->signal.arrival = engine_now;
    receiver->signal.link = link;
    receiver->tally.bytes_received += passage->bytes;
    profile_of(flight->record.from)->tally.bytes_sent += passage->bytes;
    flight->record.received = engine_now;
    TELL_LISTENERS(message, &flight->record);
}

static void on_arrived(const struct passage *passage)
{
    struct flight *flight = find(&flights, passage->transfer);

    links_leave(passage, &flight->limit);
    TELL_LISTENERS(passage, passage);
    flight->has_arrived = true;
    flight->record.arrival = engine_now;

    struct account *link = flight->limit.link ? &flight->limit.link->account : NULL;
    struct account *place = flight->site ? &flight->site->in_network : NULL;
    if (flight->is_signal)
        deliver_signal(passage, flight, link);
    else
        moment_advance(&flight->moment, engine_now,
                       (struct spending){place, link, flight->record.to, true});
    forget_if_over(passage->transfer, flight);
}

static void pass_on(const struct note *note, const struct moment *end, struct readiness ready,
                    double arrival)
{
    struct note *whole = note->whole ? note_of(note->whole) : NULL;

    if (whole)
        actor_await(&whole->actor, end, ready, arrival);
    else
        profile_await(profile_of(note->actor.rank), end, ready, arrival);
}

static void see_message(const struct request *request, const struct note *note)
{
    struct flight *flight = note->flight;
    struct message_record *record = &flight->record;

    if (note->role == ROLE_SEND) {
        pass_on(note, &flight->moment, flight->receiver, record->arrival);
        return;
    }
    pass_on(note, &flight->moment, flight->sender, record->arrival);
    record->received =
        fmax(record->arrival, note->whole ? record->awaited : request->owner->process.thread.clock);
    TELL_LISTENERS(message, record);
}

static void on_request_seen(const struct request *request)
{
    struct note *note = take(&notes, request);

    if (note && note->actor.rank == request->owner->process.index) {
        if (note->role == ROLE_WHOLE)
            pass_on(note, &note->actor.moment, note->actor.ready, note->actor.last_arrival);
        else if (note->flight && note->flight->has_arrived)
            see_message(request, note);
    }
    discard(note);
}

void messages_start(void)
{
    static struct observer observer = {
        .part_added = on_part_added,
        .send_posted = on_send_posted,
        .receive_posted = on_receive_posted,
        .matched = on_matched,
        .noticed = on_noticed,
        .probed = on_probed,
        .request_seen = on_request_seen,
        .departed = on_departed,
        .arrived = on_arrived,
    };

    observers_add(&observer);
}
