#include "observe/analysis/errands.h"

#include "base/memory.h"
#include "mpi/core/request.h"
#include "observe/analysis/links.h"

#include <sys/param.h>

struct errand {
    struct actor actor;
    bool is_running; /* time passes for it, as work at its site, unless it travels */
    bool is_of_file;
    enum message_kind cargo;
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
        struct errand *errand = *slot = pool_take(sizeof *errand);
        *errand = (struct errand){.cargo = MESSAGE_SIGNAL};
    }
    return *slot;
}

static void on_end(const void *address)
{
    struct errand *errand = word_map_remove(&errands, (uintptr_t)address);

    if (!errand)
        return;
    moment_release(&errand->actor.moment);
    pool_give(errand, sizeof *errand);
}

static void on_begin(struct rank *rank, const void *address, int kind)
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
    struct errand *errand = find_or_add(address);

    moment_release(&errand->actor.moment);
    *errand = (struct errand){.is_running = kinds[kind].is_running,
                              .is_of_file = kind == ERRAND_FILE,
                              .cargo = kinds[kind].cargo};
    profile_post(profile_of_caller(rank), rank->process.thread.clock, &errand->actor);
    errand->actor.ready.kind = kinds[kind].wait;
}

static void on_join(const void *earlier_address, const void *later_address)
{
    struct errand *earlier = find(earlier_address);

    if (!earlier || earlier_address == later_address)
        return;
    if (earlier->is_running)
        actor_advance(&earlier->actor, engine_now);

    struct errand *later = find_or_add(later_address);
    const struct actor *done = &earlier->actor;
    actor_await(&later->actor, &done->moment, &done->ready, done->last_arrival);
    later->is_of_file |= earlier->is_of_file;
}

static void on_await(struct rank *rank, const void *address)
{
    const struct errand *errand = find(address);

    if (!errand)
        return;

    struct rank_profile *profile = profile_of_caller(rank);
    const struct actor *done = &errand->actor;
    profile_await(profile, &done->moment, &done->ready, done->last_arrival);
    if (errand->is_of_file)
        profile->last_file_end = MAX(profile->last_file_end, done->moment.date);
}

void errand_see_request(const struct request *request)
{
    on_await(request->owner, request);
    on_end(request);
}

static void on_poll(struct rank *rank, const void *address)
{
    const struct errand *errand = find(address);

    profile_look(profile_of_caller(rank), errand ? &errand->actor : NULL);
}

static void on_file_access(const struct file_access *access)
{
    struct rank_profile *profile = profile_of_caller(access->request->owner);
    double bytes = (double)access->bytes_moved;
    const struct tally moved = {.bytes_written = access->is_write ? bytes : 0,
                                .bytes_read = access->is_write ? 0 : bytes};

    tally_add(&profile->tally, &moved);
    if (profile->actor.site)
        tally_add(&profile->actor.site->tally, &moved);
}

void errand_depart(const struct passage *passage)
{
    struct errand *errand = find_or_add(passage->transfer);

    actor_advance(&errand->actor, passage->departure);
    errand->send_order = next_order();
    links_enter(passage, &errand->journey);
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

void errand_arrive(const struct passage *passage)
{
    struct errand *errand = find_or_add(passage->transfer);
    struct actor *actor = &errand->actor;
    double now = passage->is_instant ? passage->departure : engine_now;
    bool is_signal = errand->cargo == MESSAGE_SIGNAL ||
                     (errand->cargo == MESSAGE_ONE_SIDED && passage->bytes == 0);
    const struct message_record record = {
        .from = passage->from->process.index,
        .to = passage->to->process.index,
        .from_thread = passage->from->process.index == actor->rank ? actor->thread : 0,
        .to_thread = passage->to->process.index == actor->rank ? actor->thread : 0,
        .kind = is_signal ? MESSAGE_SIGNAL : errand->cargo,
        .is_internal = is_signal,
        .bytes = passage->bytes,
        .sent = passage->departure,
        .departure = passage->departure,
        .arrival = now,
        .awaited = passage->departure,
        .received = now,
        .send_order = errand->send_order};

    moment_advance(&actor->moment, now,
                   (struct spending){.place = actor->site ? &actor->site->in_network : NULL,
                                     .resource = links_leave(passage, &errand->journey),
                                     .rank = record.to,
                                     .thread = record.to_thread,
                                     .is_network = true});
    if (errand->is_of_file)
        return;
    if (nodes_are_modelled)
        profile_carry(passage, &actor->moment);
    actor->last_arrival = now;
    count_bytes(errand, &record);
    TELL_LISTENERS(message, &record);
}

void errands_observe(struct observer *observer)
{
    observer->errand_begun = on_begin;
    observer->errand_joined = on_join;
    observer->errand_awaited = on_await;
    observer->errand_polled = on_poll;
    observer->errand_ended = on_end;
    observer->file_accessed = on_file_access;
}
