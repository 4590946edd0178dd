#include "observe/analysis/errands.h"

#include "base/memory.h"
#include "mpi/core/news.h"
#include "observe/analysis/links.h"
#include "observe/analysis/state.h"

#include <sys/param.h>

struct errand {
    struct actor actor;
    bool is_running; /* time passes for it, as work at its site, unless it travels */
    bool is_of_file;
    enum message_kind cargo;
    int from, to;
    struct journey journey;
    uint64_t send_order;
};

struct word_map errands;

static struct errand *find(const void *address)
{
    return word_map_get(&errands, (uintptr_t)address);
}

static struct errand *find_or_add(const void *address)
{
    void **slot = word_map_slot(&errands, (uintptr_t)address);

    if (!*slot) {
        struct errand *errand = *slot = analysis_take(sizeof *errand);
        *errand = (struct errand){.cargo = MESSAGE_SIGNAL};
    }
    return *slot;
}

void errands_end(const struct errand_end *end)
{
    struct errand *errand = word_map_remove(&errands, (uintptr_t)end->errand);

    if (!errand)
        return;
    moment_release(&errand->actor.moment);
    analysis_give(errand, sizeof *errand);
}

void errands_begin(const struct errand_start *start)
{
    static const struct {
        enum activity wait;
        enum message_kind cargo;
        bool is_running;
    } kinds[] = {
        [ERRAND_ACCESS] = {WINDOW_WAIT, MESSAGE_ONE_SIDED, true},
        [ERRAND_WINDOW_SIGNAL] = {WINDOW_WAIT, MESSAGE_SIGNAL, true},
        [ERRAND_PARTITION] = {LATE_SENDER, MESSAGE_PARTITION, true},
        [ERRAND_FILE] = {LATE_SENDER, MESSAGE_SIGNAL, true},
        [ERRAND_COPY] = {LATE_SENDER, MESSAGE_COPY, true},
        [ERRAND_RECEIVE] = {LATE_RECEIVER, MESSAGE_SIGNAL, false},
        [ERRAND_MEETING] = {LATE_TO_COLLECTIVE, MESSAGE_SIGNAL, false},
    };
    struct errand *errand = find_or_add(start->errand);
    int kind = start->kind;

    moment_release(&errand->actor.moment);
    *errand = (struct errand){.is_running = kinds[kind].is_running,
                              .is_of_file = kind == ERRAND_FILE,
                              .cargo = kinds[kind].cargo};
    profile_post(profile_of_caller(&start->caller), start->caller.clock, &errand->actor);
    errand->actor.ready.kind = kinds[kind].wait;
}

void errands_join(const struct errand_joining *joining)
{
    struct errand *earlier = find(joining->earlier);

    if (!earlier || joining->earlier == joining->later)
        return;
    if (earlier->is_running)
        actor_advance(&earlier->actor, joining->date);

    struct errand *later = find_or_add(joining->later);
    const struct actor *done = &earlier->actor;
    actor_await(&later->actor, &done->moment, &done->ready, done->last_arrival);
    later->is_of_file |= earlier->is_of_file;
}

void errands_await(const struct mention *mention)
{
    const struct errand *errand = find(mention->address);

    if (!errand)
        return;

    struct rank_profile *profile = profile_of_caller(&mention->caller);
    const struct actor *done = &errand->actor;
    profile_await(profile, &done->moment, &done->ready, done->last_arrival);
    if (errand->is_of_file)
        profile->last_file_end = MAX(profile->last_file_end, done->moment.date);
}

void errands_poll(const struct mention *mention)
{
    const struct errand *errand = find(mention->address);

    profile_look(profile_of_caller(&mention->caller), errand ? &errand->actor : NULL);
}

void errands_use_file(const struct file_use *use)
{
    struct rank_profile *profile = profile_of_caller(&use->caller);
    const struct tally moved = {.bytes_written = use->is_write ? use->bytes : 0,
                                .bytes_read = use->is_write ? 0 : use->bytes};

    tally_add(&profile->tally, &moved);
    if (profile->actor.site)
        tally_add(&profile->actor.site->tally, &moved);
}

void errand_depart(const struct departure *departure)
{
    struct errand *errand = find_or_add(departure->transfer);

    actor_advance(&errand->actor, departure->date);
    errand->from = departure->from;
    errand->to = departure->to;
    errand->send_order = next_order();
    links_enter(departure, &errand->journey);
}

/* The origin's call has both what it sends and what it fetches. */
static void count_bytes(const struct errand *errand, const struct message_record *record)
{
    struct site *site = errand->actor.site;

    profile_of(record->from)->tally.bytes_sent += record->bytes;
    profile_of(record->to)->tally.bytes_received += record->bytes;
    if (site && record->from == errand->actor.rank)
        site->tally.bytes_sent += record->bytes;
    if (site && record->to == errand->actor.rank)
        site->tally.bytes_received += record->bytes;
}

void errand_arrive(const struct transfer_news *arrival)
{
    struct errand *errand = find_or_add(arrival->transfer);
    struct actor *actor = &errand->actor;
    struct journey *journey = &errand->journey;
    double now = arrival->date;
    bool is_signal = errand->cargo == MESSAGE_SIGNAL ||
                     (errand->cargo == MESSAGE_ONE_SIDED && journey->bytes == 0);
    const struct message_record record = {
        .from = errand->from,
        .to = errand->to,
        .from_thread = errand->from == actor->rank ? actor->thread : 0,
        .to_thread = errand->to == actor->rank ? actor->thread : 0,
        .kind = is_signal ? MESSAGE_SIGNAL : errand->cargo,
        .is_internal = is_signal,
        .bytes = journey->bytes,
        .sent = journey->departure,
        .departure = journey->departure,
        .arrival = now,
        .awaited = journey->departure,
        .received = now,
        .send_order = errand->send_order};

    moment_advance(&actor->moment, now,
                   (struct spending){.place = actor->site ? &actor->site->in_network : NULL,
                                     .resource = links_leave(journey, now),
                                     .rank = record.to,
                                     .thread = record.to_thread,
                                     .is_network = true});
    if (errand->is_of_file)
        return;
    if (analysis.has_modelled_nodes)
        profile_carry(errand->to, &actor->moment);
    actor->last_arrival = now;
    count_bytes(errand, &record);
    TELL_LISTENERS(message, &record);
}
