#include "observe/analysis/ranks.h"

#include "base/memory.h"
#include "observe/analysis/causes.h"
#include "observe/analysis/state.h"

#include <stdlib.h>
#include <sys/param.h>

struct listener *listeners;
uint64_t last_order;
struct roster profiles, profiles_of_threads;

/* From a job to the actor that stands for the meeting of its ranks in MPI_Init. */
static struct map meetings;

/* By rank and number. */
static struct word_map thread_profiles;

struct rank_profile *profile_create(int rank)
{
    struct rank_profile *profile = analysis_item_create(sizeof *profile);

    while (profiles.count <= (size_t)rank)
        roster_add(&profiles, NULL);
    profile->actor.rank = rank;
    profiles.items[rank] = profile;
    return profile;
}

/* A spawned rank goes on from its parent, which waits for it. */
static void inherit(struct rank_profile *profile, const struct actor *parent, double date)
{
    profile->actor.site = parent->site;
    moment_assign(&profile->actor.moment, &parent->moment);
    if (parent->site)
        actor_advance(&profile->actor, date);
    profile->actor.site = NULL;
    profile->start = profile->actor.moment.date;
}

void ranks_add(const struct rank_birth *birth)
{
    struct rank_profile *profile = profile_of(birth->rank);

    analysis.rank_count = birth->rank_count;
    profile->job = birth->job;
    if (birth->parent >= 0)
        inherit(profile, &profile_of(birth->parent)->actor, birth->date);
}

static uint64_t key_of_thread(int rank, unsigned thread)
{
    return (uint64_t)rank << 32 | thread;
}

struct rank_profile *profile_of_thread(int rank, unsigned thread)
{
    if (thread == 0)
        return profile_of(rank);

    void **slot = word_map_slot(&thread_profiles, key_of_thread(rank, thread));
    if (!*slot) {
        struct rank_profile *profile = *slot = allocate_zeroed(1, sizeof *profile);

        profile->actor = (struct actor){.rank = rank, .thread = thread};
    }
    return *slot;
}

void profile_forget(struct rank_profile *profile)
{
    word_map_remove(&thread_profiles, key_of_thread(profile->actor.rank, profile->actor.thread));
    moment_release(&profile->actor.moment);
    free(profile);
}

/* Returns the date that it has got to. */
static double spend(struct rank_profile *profile, enum activity activity, double from, double until)
{
    if (until <= from)
        return from;
    profile->tally.seconds[activity] += until - from;
    profile->actor.site->tally.seconds[activity] += until - from;
    return until;
}

static void note_wait(struct rank_profile *profile, double start, double end)
{
    const struct actor *actor = &profile->actor;
    struct call_record *call = &profile->call;

    call->waited += end - start;
    causes_note_wait(actor->ready.kind, &actor->moment, start, end);
    if (end - start <= profile->longest_wait)
        return;
    profile->longest_wait = end - start;
    call->wait_kind = actor->ready.kind;
    call->late_rank = actor->ready.rank;
    call->late_thread = actor->ready.thread;
}

void profile_carry(int receiver, const struct moment *arrival)
{
    moment_assign(&profile_of(receiver)->carried, arrival);
}

void ranks_hold(const struct core_hold *hold)
{
    struct rank_profile *profile = profile_of_caller(&hold->caller);

    if (!profile->actor.site)
        return;
    if (profile->held_until <= profile->actor.moment.date)
        profile->held_since = hold->since;
    profile->held_until = profile->actor.last_arrival = hold->until;
}

/* On an ideal network it would not have been held, nor have waited for what it carried. */
static COLD void end_hold(struct rank_profile *profile)
{
    struct actor *actor = &profile->actor;

    actor_advance(actor, profile->held_since);

    double ideal_date = actor->moment.ideal_date;
    if (profile->carried.date > actor->moment.date && profile->carried.date <= profile->held_until)
        moment_assign(&actor->moment, &profile->carried);
    actor->moment.ideal_date = ideal_date;
    moment_advance(&actor->moment, profile->held_until,
                   (struct spending){.place = &actor->site->in_network,
                                     .rank = actor->rank,
                                     .thread = actor->thread,
                                     .is_network = true});
}

void profile_settle(struct rank_profile *profile, double date)
{
    struct actor *actor = &profile->actor;
    double start = profile->settled;

    if (UNLIKELY(profile->held_until > actor->moment.date) && profile->held_until <= date)
        end_hold(profile);
    if (profile->call.polls) {
        spend(profile, POLLING, start, date);
    } else {
        double done = spend(profile, actor->ready.kind, start, MIN(actor->ready.date, date));

        if (done > start)
            note_wait(profile, start, done);
        done = spend(profile, TRANSFER, done, MIN(actor->last_arrival, date));
        done = spend(profile, FILE_ACCESS, done, MIN(profile->last_file_end, date));
        spend(profile, OTHER_MPI, done, date);
    }
    profile->settled = date;
    actor_advance(actor, date);
}

void profile_look(struct rank_profile *profile, const struct actor *writer)
{
    if (!profile->actor.site)
        return;
    profile->actor.site->looks = true;
    profile->call.has_looked = true;
    if (!profile->call.continues_loop)
        return;
    profile->call.polls = true;
    if (writer && writer->moment.date > profile->polling->start.date)
        profile_await(profile, &writer->moment, &writer->ready, 0);
}

void ranks_end_poll(const struct poll_end *end)
{
    struct rank_profile *profile = profile_of_caller(&end->caller);

    if (profile->actor.site && profile->call.polls)
        profile->polling->has_found |= end->has_found;
}

/* Returns whether the next call goes on with a loop that polls. */
static ALWAYS_INLINE bool follow_polling(struct rank_profile *profile,
                                         const struct call_start *next, double seconds)
{
    if (!next || !(next->chain->site->polls || next->chain->site->looks)) {
        if (profile->polling)
            profile->polling->is_open = false;
        return false;
    }
    if (!profile->polling)
        profile->polling = allocate_zeroed(1, sizeof *profile->polling);
    return loop_turn(profile->polling,
                     (struct turn){seconds, next->progress.seconds_slept - profile->seconds_slept,
                                   &profile->actor.moment, next->is_known_to_work});
}

/* Returns whether it was a turn of such a loop. */
static ALWAYS_INLINE bool end_burst(struct rank_profile *profile, const struct progress *progress,
                                    const struct call_start *next, double date)
{
    struct call_chain *next_call = next ? next->chain : NULL;
    struct moment *moment = &profile->actor.moment;
    struct region *region = region_between(profile->last_call, next_call);
    double start = moment->date;
    double end = MAX(date, start);

    region->visits++;
    if (next_call)
        profile->last_call = next_call;
    profile->last_region = region;
    if (end > start)
        moment_advance(moment, end,
                       (struct spending){.place = &region->account,
                                         .resource = &profile->computing,
                                         .rank = profile->actor.rank,
                                         .thread = profile->actor.thread});

    bool is_turn = follow_polling(profile, next, end - start);
    if (end > start) {
        const struct burst_record burst = {.rank = profile->actor.rank,
                                           .thread = profile->actor.thread,
                                           .region = region,
                                           .start = start,
                                           .end = end,
                                           .flops = progress->flops_done - profile->flops_done,
                                           .is_in_loop = is_turn};

        region_add_seconds(region, (size_t)burst.rank, end - start);
        profile->tally.seconds[COMPUTING] += end - start;
        TELL_LISTENERS(burst, &burst);
    }
    return is_turn;
}

void profile_end_burst(struct rank_profile *profile, const struct progress *progress, double date)
{
    end_burst(profile, progress, NULL, date);
}

void ranks_add_sample(const struct burst_sample *sample)
{
    struct region *region = profile_of_caller(&sample->caller)->last_region;

    region_add_samples(region, sample->address, sample->count);
}

static struct actor *meeting_of(int rank)
{
    void **slot = map_slot(&meetings, &profile_of(rank)->job, sizeof(void *));

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct actor));
    return *slot;
}

/* The loop has turned out to be a wait, and so was the little code between its polls. */
static void close_loop(struct rank_profile *profile)
{
    const struct polling_loop *loop = profile->polling;
    const struct actor *actor = &profile->actor;
    double end = MIN(actor->moment.date, profile->call.end);

    profile->tally.seconds[COMPUTING] -= MIN(loop->idle, profile->tally.seconds[COMPUTING]);
    spend(profile, POLLING, 0, loop->idle);
    profile->call.wait_kind = actor->ready.kind;
    profile->call.late_rank = actor->ready.rank;
    profile->call.late_thread = actor->ready.thread;
    if (end > loop->start.date)
        causes_note_wait(POLLING, &actor->moment, loop->start.date, end);
}

static __attribute__((noinline)) void end_poll(struct rank_profile *profile)
{
    struct polling_loop *loop = profile->polling;
    struct call_record *call = &profile->call;

    if (!call->polls && !call->has_looked) {
        loop->is_open = false;
        return;
    }
    if (loop->was_wait)
        close_loop(profile);
    call->is_in_vain = call->polls && !loop->has_found;
    loop_end_poll(loop, call->end - call->start);
}

static ALWAYS_INLINE void end_call(struct rank_profile *profile, const struct progress *progress,
                                   double date)
{
    struct actor *actor = &profile->actor;

    if (actor->site->initialises && !profile->call.is_unfinished) {
        const struct actor *meeting = meeting_of(actor->rank);
        actor_await(actor, &meeting->moment, &meeting->ready, 0);
    }
    profile->call.end = date;
    if (profile->polling)
        end_poll(profile);
    if (date > profile->settled)
        profile_settle(profile, date);
    actor_advance(actor, date);
    actor->site = NULL;
    profile->flops_done = progress->flops_done;
    profile->seconds_slept = progress->seconds_slept;
    TELL_LISTENERS(call, &profile->call);
}

void ranks_end_call(const struct progress *progress)
{
    struct rank_profile *profile = profile_of_caller(&progress->caller);

    if (profile->actor.site)
        end_call(profile, progress, progress->caller.clock);
}

void ranks_begin_call(const struct call_start *start)
{
    const struct progress *progress = &start->progress;
    const struct call_chain *chain = start->chain;
    struct rank_profile *profile = profile_of_caller(&progress->caller);
    struct actor *actor = &profile->actor;

    /* An error handler may have jumped out of the call before. */
    if (UNLIKELY(actor->site))
        ranks_end_call(progress);

    bool continues_loop = end_burst(profile, progress, start, progress->caller.clock);
    double date = actor->moment.date;

    actor->site = chain->site;
    actor->site->tally.calls++;
    /* The rank that a loop waits for may have been ready long before its last poll. */
    actor->ready = (struct readiness){continues_loop ? profile->polling->start.date : date,
                                      actor->rank, actor->thread, LATE_TO_COLLECTIVE};
    if (UNLIKELY(profile->tally.calls++ == 0) && actor->thread > 0) {
        roster_add(&profiles_of_threads, profile);
        profile_of(actor->rank)->has_threads = true;
    }
    profile->settled = date;
    profile->longest_wait = 0;
    profile->call = (struct call_record){.rank = actor->rank,
                                         .thread = actor->thread,
                                         .site = chain->site,
                                         .region = profile->last_region,
                                         .start = date,
                                         .start_order = next_order(),
                                         .late_rank = actor->rank,
                                         .late_thread = actor->thread,
                                         .polls = chain->site->polls,
                                         .continues_loop = continues_loop};
    if (UNLIKELY(chain->site->initialises))
        actor_await(meeting_of(actor->rank), &actor->moment, &actor->ready, 0);
}

void ranks_end_thread(const struct progress *progress)
{
    struct rank_profile *profile = profile_of_caller(&progress->caller);

    ranks_end_call(progress);
    profile_end_burst(profile, progress, progress->caller.clock);
    profile->has_ended = true;
}

static void abandon(struct rank_profile *profile)
{
    const struct progress progress = progress_of(rank_at(profile->actor.rank));

    if (profile->actor.site) {
        profile->call.is_unfinished = true;
        end_call(profile, &progress, MAX(profile->settled, profile->actor.moment.date));
    } else if (!profile->has_ended && profile->actor.thread == progress.caller.thread) {
        profile_end_burst(profile, &progress, progress.caller.clock);
    }
}

void ranks_abandon(void)
{
    for (int rank = 0; rank < (int)analysis.rank_count; rank++)
        abandon(profile_of(rank));
    for (size_t i = 0; i < profiles_of_threads.count; i++)
        abandon(profiles_of_threads.items[i]);
}
