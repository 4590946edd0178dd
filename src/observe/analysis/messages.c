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
    bool is_eager, is_matched, has_departed, has_arrived;
    /* Only to fetch what its receiver will need. They may be stale. */
    const struct request *receive;
    const struct note *receivers_note, *receivers_whole;
    struct journey journey;
    struct message_record record;
    struct actor sender; /* its moment goes on with the message */
    struct readiness receiver;
};

enum role {
    ROLE_PART, /* that is yet to be posted */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_WHOLE,
    ROLE_GONE /* a whole that only its parts still refer to */
};

/* What is known of a request. One that is freed unseen stays until its address is used again. */
struct note {
    struct actor actor; /* a whole's own; of a receive, a copy of its poster's */
    enum role role;
    int references;
    struct note *whole;
    struct flight *flight;
};

/* By the address of the transfer, until it is matched and has departed; and of the request. */
static struct word_map flights, notes;
static size_t unposted_parts;

static ALWAYS_INLINE void *find(const struct word_map *map, const void *address)
{
    return word_map_get(map, (uintptr_t)address);
}

static ALWAYS_INLINE void *take(struct word_map *map, const void *address)
{
    return word_map_remove(map, (uintptr_t)address);
}

static struct flight *hold(struct flight *flight)
{
    flight->references++;
    return flight;
}

static inline void release(struct flight *flight)
{
    if (!flight || --flight->references > 0)
        return;
    moment_release(&flight->sender.moment);
    pool_give(flight, sizeof *flight);
}

static inline void release_note(struct note *note)
{
    if (note && --note->references == 0)
        pool_give(note, sizeof *note);
}

static inline void set_role(struct note *note, enum role role)
{
    unposted_parts -= note->role == ROLE_PART;
    note->role = role;
}

static inline void discard(struct note *note)
{
    set_role(note, ROLE_GONE);
    moment_release(&note->actor.moment);
    release(note->flight);
    release_note(note->whole);
    release_note(note);
}

static inline struct note *note_of(const struct request *request)
{
    struct note *note = find(&notes, request);

    return note && note->actor.rank == request->owner->process.index ? note : NULL;
}

/* It has no actor yet. */
static ALWAYS_INLINE struct note *add_note(const struct request *request, enum role role)
{
    void **slot = word_map_slot(&notes, (uintptr_t)request);
    struct note *note = pool_take(sizeof *note);

    if (UNLIKELY(*slot))
        discard(*slot);
    note->role = role;
    note->references = 1;
    note->whole = NULL;
    note->flight = NULL;
    note->actor.rank = request->owner->process.index;
    note->actor.moment.path = NULL;
    *slot = note;
    return note;
}

/* The note that a part was given when it was added. Any other is stale. */
static inline struct note *part_note_of(const struct request *request)
{
    struct note *note = unposted_parts > 0 ? note_of(request) : NULL;

    return note && note->role == ROLE_PART ? note : NULL;
}

static struct note *whole_of(const struct note *part)
{
    return part && part->whole && part->whole->role == ROLE_WHOLE ? part->whole : NULL;
}

/* Fills `copy`, which holds no moment yet, with the state in which the request is posted. */
static ALWAYS_INLINE void post(const struct request *request, const struct note *part, double date,
                               struct actor *copy)
{
    struct note *whole = whole_of(part);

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

static void on_part_added(const struct request *request, const struct request *part)
{
    struct note *whole = note_of(request);

    if (!whole || whole->role != ROLE_WHOLE) {
        whole = add_note(request, ROLE_WHOLE);
        post(request, NULL, request->owner->process.thread.clock, &whole->actor);
    }
    whole->references++;
    add_note(part, ROLE_PART)->whole = whole;
    unposted_parts++;
}

/* Field by field, as the rest is set later, and to zero all of it is slow. */
static void begin_record(struct message_record *record, const struct message *message,
                         const struct actor *sender, double date)
{
    record->from = message->from->process.index;
    record->to = message->to->process.index;
    record->from_thread = sender->thread;
    record->to_thread = 0;
    record->tag = message->entry.envelope.tag;
    record->is_internal = message->entry.envelope.context % CHANNELS != CHANNEL_USER;
    record->kind = record->is_internal ? MESSAGE_COLLECTIVE : MESSAGE_POINT_TO_POINT;
    record->bytes = (double)message->bytes;
    record->sent = date;
    record->send_order = next_order();
}

static void on_send_posted(const struct message *message, double date, int mode, bool is_blocking)
{
    const struct request *request = &message->send->request;
    struct note *part = part_note_of(request);
    struct flight *flight = pool_take(sizeof *flight);
    struct actor *sender = &flight->sender;

    (void)mode;
    (void)is_blocking;
    word_map_prefetch(&flights, (uintptr_t)&message->transfer);
    links_expect(message->from->host, message->to->host);
    profile_of(message->from->process.index)->tally.bytes_sent += (double)message->bytes;
    post(request, part, date, sender);
    flight->references = 1;
    flight->is_eager = message->is_eager;
    flight->is_matched = flight->has_departed = flight->has_arrived = false;
    begin_record(&flight->record, message, sender, date);
    sender->ready.kind = flight->record.is_internal ? LATE_TO_COLLECTIVE : LATE_SENDER;
    if (sender->site)
        sender->site->tally.bytes_sent += flight->record.bytes;

    void **slot = word_map_slot(&flights, (uintptr_t)&message->transfer);
    release(*slot);
    *slot = flight;
    if (!message->holds_sender) {
        if (part)
            discard(take(&notes, request));
        return;
    }

    struct note *note = part ? part : add_note(request, ROLE_SEND);
    set_role(note, ROLE_SEND);
    note->flight = hold(flight);
}

static void on_receive_posted(const struct receive *receive, double date)
{
    const struct request *request = &receive->request;
    struct note *part = part_note_of(request);
    struct note *note = part ? part : add_note(request, ROLE_RECEIVE);

    set_role(note, ROLE_RECEIVE);
    post(request, part, date, &note->actor);
}

static void on_matched(const struct message *message, const struct receive *receive)
{
    struct rank_profile *receiver = profile_of(message->to->process.index);
    struct note *note = find(&notes, &receive->request);
    struct flight *flight = find(&flights, &message->transfer);

    receiver->tally.bytes_received += (double)message->bytes;
    note->flight = flight->has_departed ? take(&flights, &message->transfer) : hold(flight);
    flight->receive = &receive->request;
    flight->receivers_note = note;
    flight->receivers_whole = note->whole;
    if (note->actor.site)
        note->actor.site->tally.bytes_received += flight->record.bytes;
    flight->is_matched = true;
    flight->record.to_thread = note->actor.thread;
    flight->record.awaited = note->actor.moment.date;
    flight->receiver = note->actor.ready;
    flight->receiver.kind = flight->record.is_internal ? LATE_TO_COLLECTIVE : LATE_RECEIVER;
    if (!flight->is_eager)
        moment_await(&flight->sender.moment, &note->actor.moment);
    moment_release(&note->actor.moment);
}

/* It has waited for all that its receiver did before the call in which it looks. */
static void on_noticed(const struct message *message)
{
    struct flight *flight = find(&flights, &message->transfer);
    const struct actor *receiver =
        &profile_of_thread(flight->record.to, flight->record.to_thread)->actor;

    if (receiver->moment.date > engine_now || receiver->moment.date <= flight->receiver.date)
        return;
    moment_await(&flight->sender.moment, &receiver->moment);
    flight->receiver.date = receiver->moment.date;
    flight->receiver.rank = receiver->rank;
    flight->receiver.thread = receiver->thread;
}

static void on_probed(const struct rank *rank, const struct message *message)
{
    const struct flight *flight = find(&flights, &message->transfer);

    profile_await(profile_of_caller(rank), &flight->sender.moment, &flight->sender.ready, 0);
}

static void on_departed(const struct passage *passage)
{
    struct flight *flight = find(&flights, passage->transfer);

    if (!flight || !passage->memo || errand_exists(passage->transfer)) {
        errand_depart(passage);
        return;
    }
    PREFETCH(flight);
    links_enter(passage, &flight->journey);
    *passage->memo = flight->is_matched ? take(&flights, passage->transfer) : hold(flight);
    flight->has_departed = true;
    flight->record.departure = engine_now;
}

static ALWAYS_INLINE void prefetch_receiver(const struct flight *flight)
{
    word_map_prefetch(&notes, (uintptr_t)flight->receive);
    PREFETCH(flight->receivers_note);
    if (flight->receivers_whole)
        PREFETCH(flight->receivers_whole);
    if (!flight->record.is_internal)
        PREFETCH(profile_of(flight->record.to));
}

static void on_arrived(const struct passage *passage)
{
    struct flight *flight = passage->memo ? *passage->memo : NULL;

    TELL_LISTENERS(passage, passage);
    if (!flight) {
        errand_arrive(passage);
        return;
    }
    PREFETCH(flight);
    if (flight->is_matched)
        prefetch_receiver(flight);

    struct site *site = flight->sender.site;
    flight->has_arrived = true;
    flight->record.arrival = engine_now;
    moment_advance(&flight->sender.moment, engine_now,
                   (struct spending){.place = site ? &site->in_network : NULL,
                                     .resource = links_leave(passage, &flight->journey),
                                     .rank = flight->record.to,
                                     .thread = flight->record.to_thread,
                                     .is_network = true});
    if (UNLIKELY(nodes_are_modelled))
        profile_carry(passage, &flight->sender.moment);
    release(flight);
}

static ALWAYS_INLINE void pass_on(const struct request *request, const struct note *note,
                                  const struct moment *end, const struct readiness *ready,
                                  double arrival)
{
    struct note *whole = whole_of(note);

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
        pass_on(request, note, &flight->sender.moment, &flight->receiver, record->arrival);
        return;
    }
    pass_on(request, note, &flight->sender.moment, &flight->sender.ready, record->arrival);
    record->received = note->whole ? record->awaited : request->owner->process.thread.clock;
    record->received = MAX(record->received, record->arrival);
    TELL_LISTENERS(message, record);
}

static void see_note(const struct request *request, struct note *note)
{
    const struct actor *actor = &note->actor;

    if (actor->rank == request->owner->process.index) {
        if (note->role == ROLE_WHOLE)
            pass_on(request, note, &actor->moment, &actor->ready, actor->last_arrival);
        else if (note->flight && note->flight->has_arrived)
            see_message(request, note);
    }
    discard(note);
}

static inline void see_request(const struct request *request)
{
    struct note *note = take(&notes, request);

    if (note)
        see_note(request, note);
    if (UNLIKELY(errand_exists(request)))
        errand_see_request(request);
}

/* From another stack, there is no telling which of the owner's threads has waited. */
static void on_request_seen(const struct request *request)
{
    if (UNLIKELY(profiles_of_threads.count > 0) && process_running() != &request->owner->process) {
        const struct note *note = note_of(request);
        if (!note || !note->whole)
            return;
    }
    see_request(request);
}

static void on_requests_awaited(struct rank *rank, struct request *const *requests, int count)
{
    (void)rank;
    for (int i = 0; profiles_of_threads.count > 0 && i < count; i++)
        if (requests[i] && requests[i]->state == REQUEST_COMPLETE)
            see_request(requests[i]);
}

void messages_expect_threads(void)
{
    static bool are_expected;

    if (!are_expected)
        observers_add(&(struct observer){.requests_awaited = on_requests_awaited});
    are_expected = true;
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
    observer->departed = on_departed;
    observer->arrived = on_arrived;
}
