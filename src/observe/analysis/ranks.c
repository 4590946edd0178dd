#include "observe/analysis/ranks.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/core/job.h"

#include <math.h>

/* Tests or probes in a row that have found nothing, with less computation than polling between. */
struct polling_loop {
    bool is_open;
    struct moment start;
    double computed; /* seconds, since the start */
    double last_poll_seconds;
};

struct listener *listeners;

static struct roster profiles;

/* From a job to the actor that stands for the meeting of its ranks in MPI_Init. */
static struct map meetings;

uint64_t next_order(void)
{
    static uint64_t order;

    return ++order;
}

/* A spawned rank goes on from its parent, which waits for it. */
static void inherit(struct rank_profile *profile, const struct rank *self)
{
    const struct process *parent = &self->job->spawner->process;
    struct actor *actor = &profile_of(parent->index)->actor;

    profile->actor.site = actor->site;
    moment_assign(&profile->actor.moment, &actor->moment);
    if (actor->site)
        actor_advance(&profile->actor, fmin(parent->thread.clock, self->process.thread.clock));
    profile->actor.site = NULL;
    profile->start = profile->actor.moment.date;
}

struct rank_profile *profile_of(int rank)
{
    while (profiles.count <= (size_t)rank)
        roster_add(&profiles, NULL);
    if (!profiles.items[rank]) {
        struct rank_profile *profile = allocate_zeroed(1, sizeof *profile);

        profile->actor.rank = rank;
        profiles.items[rank] = profile;
        if (rank_at(rank)->job->spawner)
            inherit(profile, rank_at(rank));
    }
    return profiles.items[rank];
}

void actor_advance(struct actor *actor, double date)
{
    struct account *place = actor->site ? &actor->site->in_call : NULL;

    moment_advance(&actor->moment, date, (struct spending){.place = place, .rank = actor->rank});
}

void actor_await(struct actor *actor, const struct moment *end, struct readiness ready,
                 double arrival)
{
    moment_await(&actor->moment, end);
    actor->last_arrival = fmax(actor->last_arrival, arrival);
    /* In an exchange with one late rank, the missing data is what users look for. */
    if (ready.date > actor->ready.date ||
        (ready.date == actor->ready.date && ready.kind == LATE_SENDER &&
         actor->ready.rank != actor->rank))
        actor->ready = ready;
}

void profile_await(struct rank_profile *profile, const struct moment *end, struct readiness ready,
                   double arrival)
{
    struct polling_loop *loop = profile->polling;

    if (!profile->actor.site)
        return;
    if (loop && loop->is_open && end->date > loop->start.date) {
        moment_assign(&profile->actor.moment, &loop->start);
        profile->actor.moment.ideal_date += loop->computed;
    }
    if (loop)
        loop->is_open = false;
    actor_await(&profile->actor, end, ready, arrival);
}

static void follow_polling(struct rank_profile *profile, double burst_seconds)
{
    bool polls = profile->actor.site->polls;

    if (polls && !profile->polling)
        profile->polling = allocate_zeroed(1, sizeof *profile->polling);

    struct polling_loop *loop = profile->polling;
    if (!loop)
        return;
    if (polls && loop->is_open && burst_seconds <= loop->last_poll_seconds) {
        loop->computed += burst_seconds;
        return;
    }
    loop->is_open = polls;
    loop->computed = 0;
    moment_assign(&loop->start, &profile->actor.moment);
}

static struct burst_record end_burst(struct rank_profile *profile, const struct process *process,
                                     const struct call_chain *next_call)
{
    struct region *region = region_between(profile->last_call, next_call);
    struct burst_record burst = {process->index, region, profile->actor.moment.date,
                                 process->thread.clock, process->flops_done - profile->flops_done};

    moment_advance(&profile->actor.moment, burst.end,
                   (struct spending){&region->account, &profile->computing, burst.rank, false});
    region->visits++;
    region_add_seconds(region, burst.rank, burst.end - burst.start);
    profile->tally.seconds[COMPUTING] += burst.end - burst.start;
    profile->last_call = next_call;
    profile->last_region = region;
    if (burst.end > burst.start)
        TELL_LISTENERS(burst, &burst);
    return burst;
}

static struct actor *meeting_of(const struct job *job)
{
    void **slot = map_slot(&meetings, &job, sizeof(struct job *));

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct actor));
    return *slot;
}

void profile_begin_call(struct rank *rank, const char *name, uintptr_t site)
{
    /* An error handler may have jumped out of the call before. */
    profile_end_call(rank);

    struct rank_profile *profile = profile_of(rank->process.index);
    struct actor *actor = &profile->actor;
    const struct call_chain *chain = call_chain_here(name, site);
    struct burst_record burst = end_burst(profile, &rank->process, chain);

    actor->site = chain->site;
    actor->ready = (struct readiness){burst.end, actor->rank, LATE_TO_COLLECTIVE};
    actor->last_arrival = burst.end;
    profile->call = (struct call_record){.rank = actor->rank,
                                         .site = chain->site,
                                         .region = burst.region,
                                         .start = burst.end,
                                         .start_order = next_order()};
    follow_polling(profile, burst.end - burst.start);
    if (chain->site->initialises)
        actor_await(meeting_of(rank->job), &actor->moment, actor->ready, 0);
}

/* A call that ends just as a one-sided or partitioned message arrives has waited for it. */
static double await_signal(struct rank_profile *profile, double end)
{
    struct actor *actor = &profile->actor;

    if (profile->signal.arrival != end || actor->moment.date >= end)
        return 0;
    actor_advance(actor, profile->signal.departure);

    double seconds = end - actor->moment.date;
    moment_advance(
        &actor->moment, end,
        (struct spending){&actor->site->in_network, profile->signal.link, actor->rank, true});
    return seconds;
}

static struct tally divide_call(struct rank_profile *profile, double signal_seconds)
{
    const struct actor *actor = &profile->actor;
    struct call_record *call = &profile->call;
    struct tally tally = {.calls = 1};

    if (call->site->polls) {
        tally.seconds[POLLING] = profile->polling->last_poll_seconds = call->end - call->start;
        return tally;
    }

    double ready = fmin(actor->ready.date, call->end);
    double arrival = fmin(fmax(actor->last_arrival, ready) + signal_seconds, call->end);
    call->waited = ready - call->start;
    call->wait_kind = actor->ready.kind;
    call->late_rank = actor->ready.rank;
    tally.seconds[call->wait_kind] = call->waited;
    tally.seconds[TRANSFER] = arrival - ready;
    tally.seconds[OTHER_MPI] = call->end - arrival;
    profile_of(call->late_rank)->waits_caused[call->wait_kind] += call->waited;
    return tally;
}

void profile_end_call(struct rank *rank)
{
    struct rank_profile *profile = profile_of(rank->process.index);
    struct actor *actor = &profile->actor;

    if (!actor->site)
        return;
    if (actor->site->initialises) {
        const struct actor *meeting = meeting_of(rank->job);
        actor_await(actor, &meeting->moment, meeting->ready, 0);
    }
    profile->call.end = rank->process.thread.clock;

    struct tally tally = divide_call(profile, await_signal(profile, profile->call.end));
    tally_add(&profile->tally, &tally);
    tally_add(&actor->site->tally, &tally);
    actor_advance(actor, profile->call.end);
    actor->site = NULL;
    profile->flops_done = rank->process.flops_done;
    TELL_LISTENERS(call, &profile->call);
}

void profile_end_rank(struct rank *rank)
{
    profile_end_call(rank);
    end_burst(profile_of(rank->process.index), &rank->process, NULL);
}
