#include "observe/analysis/messages.h"

#include "base/memory.h"
#include "observe/analysis/errands.h"
#include "observe/analysis/links.h"
#include "observe/analysis/state.h"

#include <sys/param.h>

/* A message, from its send until both sides know of its end. */
struct flight {
    int references;
    bool is_eager, is_matched, has_departed, has_arrived;
    /* Only to fetch what its receiver will need. They may be stale. */
    const void *receive;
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

/* By the address of the transfer, until it is matched and has arrived; and of the request. */
static struct word_map flights, notes;
static size_t unposted_parts;

static ALWAYS_INLINE void *find(const struct word_map *map, const void *address)
{
    return word_map_get(map, (uintptr_t)address);
}

/* The key stays, as the address is soon used again, and to remove it is slow. */
static ALWAYS_INLINE void *take(struct word_map *map, const void *address)
{
    struct word_entry *entry = map->count > 0 ? word_map_seek(map, (uintptr_t)address) : NULL;
    void *value = entry ? entry->value : NULL;

    if (value)
        entry->value = NULL;
    return value;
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
    analysis_give(flight, sizeof *flight);
}

static inline void release_note(struct note *note)
{
    if (note && --note->references == 0)
        analysis_give(note, sizeof *note);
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

static inline struct note *note_of(const void *request, int owner)
{
    struct note *note = find(&notes, request);

    return note && note->actor.rank == owner ? note : NULL;
}

/* It has no actor yet. */
static ALWAYS_INLINE struct note *add_note(const void *request, int owner, enum role role)
{
    void **slot = word_map_slot(&notes, (uintptr_t)request);
    struct note *note = analysis_take(sizeof *note);

    if (UNLIKELY(*slot))
        discard(*slot);
    note->role = role;
    note->references = 1;
    note->whole = NULL;
    note->flight = NULL;
    note->actor.rank = owner;
    note->actor.moment.path = NULL;
    *slot = note;
    return note;
}

/* The note that a part was given when it was added. Any other is stale. */
static inline struct note *part_note_of(const void *request, int owner)
{
    struct note *note = unposted_parts > 0 ? note_of(request, owner) : NULL;

    return note && note->role == ROLE_PART ? note : NULL;
}

static struct note *whole_of(const struct note *part)
{
    return part && part->whole && part->whole->role == ROLE_WHOLE ? part->whole : NULL;
}

/* Fills `copy`, which holds no moment yet, with the state in which a request is posted. */
static ALWAYS_INLINE void post(const struct caller *caller, const struct note *part,
                               struct actor *copy)
{
    struct note *whole = whole_of(part);

    if (!whole) {
        profile_post(profile_of_caller(caller), caller->clock, copy);
        return;
    }
    if (whole->actor.site)
        actor_advance(&whole->actor, caller->clock);
    /* A step of a collective is late because of whoever entered the collective last. */
    *copy = whole->actor;
    copy->moment = moment_copy(&whole->actor.moment);
}

void messages_add_part(const struct part_addition *addition)
{
    int owner = addition->caller.rank;
    struct note *whole = note_of(addition->whole, owner);

    if (!whole || whole->role != ROLE_WHOLE) {
        whole = add_note(addition->whole, owner, ROLE_WHOLE);
        post(&addition->caller, NULL, &whole->actor);
    }
    whole->references++;
    add_note(addition->part, owner, ROLE_PART)->whole = whole;
    unposted_parts++;
}

/* Field by field, as the rest is set later, and to zero all of it is slow. */
static void begin_record(struct message_record *record, const struct send_posting *posting,
                         const struct actor *sender)
{
    record->from = posting->caller.rank;
    record->to = posting->to;
    record->from_thread = sender->thread;
    record->to_thread = 0;
    record->tag = posting->tag;
    record->is_internal = posting->is_internal;
    record->kind = posting->is_internal ? MESSAGE_COLLECTIVE : MESSAGE_POINT_TO_POINT;
    record->bytes = (double)posting->bytes;
    record->sent = posting->caller.clock;
    record->send_order = next_order();
}

void messages_post_send(const struct send_posting *posting)
{
    int owner = posting->caller.rank;
    struct note *part = part_note_of(posting->request, owner);
    struct flight *flight = analysis_take(sizeof *flight);
    struct actor *sender = &flight->sender;

    word_map_prefetch(&flights, (uintptr_t)posting->transfer);
    profile_of(owner)->tally.bytes_sent += (double)posting->bytes;
    post(&posting->caller, part, sender);
    flight->references = 1;
    flight->is_eager = posting->is_eager;
    flight->is_matched = flight->has_departed = flight->has_arrived = false;
    begin_record(&flight->record, posting, sender);
    sender->ready.kind = posting->is_internal ? LATE_TO_COLLECTIVE : LATE_SENDER;
    if (sender->site)
        sender->site->tally.bytes_sent += flight->record.bytes;

    void **slot = word_map_slot(&flights, (uintptr_t)posting->transfer);
    release(*slot);
    *slot = flight;
    if (!posting->holds_sender) {
        if (part)
            discard(take(&notes, posting->request));
        return;
    }

    struct note *note = part ? part : add_note(posting->request, owner, ROLE_SEND);
    set_role(note, ROLE_SEND);
    note->flight = hold(flight);
}

void messages_post_receive(const struct mention *receive)
{
    int owner = receive->caller.rank;
    struct note *part = part_note_of(receive->address, owner);
    struct note *note = part ? part : add_note(receive->address, owner, ROLE_RECEIVE);

    set_role(note, ROLE_RECEIVE);
    post(&receive->caller, part, &note->actor);
}

void messages_match(const struct matching *matching)
{
    struct note *note = find(&notes, matching->receive);
    struct flight *flight = find(&flights, matching->transfer);

    profile_of(flight->record.to)->tally.bytes_received += flight->record.bytes;
    note->flight = flight->has_arrived ? take(&flights, matching->transfer) : hold(flight);
    flight->receive = matching->receive;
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
void messages_notice(const struct transfer_news *news)
{
    struct flight *flight = find(&flights, news->transfer);
    const struct actor *receiver =
        &profile_of_thread(flight->record.to, flight->record.to_thread)->actor;

    if (receiver->moment.date > news->date || receiver->moment.date <= flight->receiver.date)
        return;
    moment_await(&flight->sender.moment, &receiver->moment);
    flight->receiver.date = receiver->moment.date;
    flight->receiver.rank = receiver->rank;
    flight->receiver.thread = receiver->thread;
}

void messages_probe(const struct mention *transfer)
{
    const struct flight *flight = find(&flights, transfer->address);

    profile_await(profile_of_caller(&transfer->caller), &flight->sender.moment,
                  &flight->sender.ready, 0);
}

/* A message that was cancelled leaves its flight behind, at an address that may be used again. */
void messages_depart(const struct departure *departure)
{
    struct flight *flight = find(&flights, departure->transfer);

    if (!flight || flight->has_departed || errand_exists(departure->transfer)) {
        errand_depart(departure);
        return;
    }
    PREFETCH(flight);
    links_enter(departure, &flight->journey);
    flight->has_departed = true;
    flight->record.departure = departure->date;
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

void messages_arrive(const struct transfer_news *arrival)
{
    struct flight *flight = find(&flights, arrival->transfer);

    if (!flight || !flight->has_departed || flight->has_arrived) {
        errand_arrive(arrival);
        return;
    }
    PREFETCH(flight);
    if (flight->is_matched)
        prefetch_receiver(flight);

    struct site *site = flight->sender.site;
    flight->has_arrived = true;
    flight->record.arrival = arrival->date;
    moment_advance(&flight->sender.moment, arrival->date,
                   (struct spending){.place = site ? &site->in_network : NULL,
                                     .resource = links_leave(&flight->journey, arrival->date),
                                     .rank = flight->record.to,
                                     .thread = flight->record.to_thread,
                                     .is_network = true});
    if (UNLIKELY(analysis.has_modelled_nodes))
        profile_carry(flight->record.to, &flight->sender.moment);
    if (flight->is_matched)
        release(take(&flights, arrival->transfer));
}

static ALWAYS_INLINE void pass_on(const struct caller *owner, const struct note *note,
                                  const struct moment *end, const struct readiness *ready,
                                  double arrival)
{
    struct note *whole = whole_of(note);

    if (whole)
        actor_await(&whole->actor, end, ready, arrival);
    else
        profile_await(profile_of_caller(owner), end, ready, arrival);
}

static void see_message(const struct caller *owner, const struct note *note)
{
    struct flight *flight = note->flight;
    struct message_record *record = &flight->record;

    if (note->role == ROLE_SEND) {
        pass_on(owner, note, &flight->sender.moment, &flight->receiver, record->arrival);
        return;
    }
    pass_on(owner, note, &flight->sender.moment, &flight->sender.ready, record->arrival);
    record->received = note->whole ? record->awaited : owner->clock;
    record->received = MAX(record->received, record->arrival);
    TELL_LISTENERS(message, record);
}

static void see_note(const struct caller *owner, struct note *note)
{
    const struct actor *actor = &note->actor;

    if (actor->rank == owner->rank) {
        if (note->role == ROLE_WHOLE)
            pass_on(owner, note, &actor->moment, &actor->ready, actor->last_arrival);
        else if (note->flight && note->flight->has_arrived)
            see_message(owner, note);
    }
    discard(note);
}

void messages_see(const struct mention *request)
{
    struct note *note = take(&notes, request->address);

    if (note)
        see_note(&request->caller, note);
    if (UNLIKELY(errand_exists(request->address))) {
        errands_await(request);
        errands_end(&(struct errand_end){request->address});
    }
}

/* From there, there is no telling which of the owner's threads has waited. */
void messages_see_from_afar(const struct mention *request)
{
    const struct note *note = note_of(request->address, request->caller.rank);

    if (profiles_of_threads.count == 0 || (note && note->whole))
        messages_see(request);
}

void messages_see_awaited(const struct mention *request)
{
    if (profiles_of_threads.count > 0)
        messages_see(request);
}
