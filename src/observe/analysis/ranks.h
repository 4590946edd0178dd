/* Follows each rank through its bursts and calls. */
#ifndef ORRERY_OBSERVE_ANALYSIS_RANKS_H
#define ORRERY_OBSERVE_ANALYSIS_RANKS_H

#include "observe/analysis/facts.h"
#include "observe/analysis/polling.h"
#include "observe/analysis/records.h"

/* When the last of the ranks that something needs was ready for it. */
struct readiness {
    double date;
    int rank;
    unsigned thread;
    enum activity kind; /* of a wait for it */
};

/* What posts messages and waits for them: a rank in a call, a request with parts, or an errand. */
struct actor {
    int rank;
    unsigned thread;   /* 0 is the main one */
    struct site *site; /* NULL for a rank outside MPI */
    struct moment moment;
    struct readiness ready;
    double last_arrival;
};

/* Of one of its threads. The main one's has the bytes of all. */
struct rank_profile {
    struct actor actor;
    double settled;                /* the date until which its call's time is in the tallies */
    double last_file_end;          /* of the accesses that it has waited for */
    double held_since, held_until; /* by the transfers that its core carries */
    double longest_wait;           /* in this call */
    struct call_record call;
    const struct call_chain *last_call;
    struct region *last_region;
    double flops_done, seconds_slept;
    struct polling_loop *polling; /* NULL unless it has polled */

    const void *job;
    double start;
    bool has_ended;
    bool has_threads; /* besides this main one, that call MPI */
    unsigned waker;
    struct moment waking;  /* at which that thread has ended its wait */
    struct moment carried; /* the arrival of the latest such transfer */
    struct tally tally;
    struct account computing;
};

extern struct roster profiles;            /* by rank; NULL until first used */
extern struct roster profiles_of_threads; /* the others that have called MPI */

COLD struct rank_profile *profile_create(int rank);

/* Made on first use. */
struct rank_profile *profile_of_thread(int rank, unsigned thread);

/* For a thread that has ended, and has made no call. */
void profile_forget(struct rank_profile *profile);

static inline struct rank_profile *profile_of(int rank)
{
    struct rank_profile *profile = (size_t)rank < profiles.count ? profiles.items[rank] : NULL;

    return profile ? profile : profile_create(rank);
}

static inline struct rank_profile *profile_of_caller(const struct caller *caller)
{
    if (UNLIKELY(caller->thread > 0))
        return profile_of_thread(caller->rank, caller->thread);
    return profile_of(caller->rank);
}

void ranks_add(const struct rank_birth *birth);
void ranks_begin_call(const struct call_start *start);
void ranks_end_call(const struct progress *progress);
void ranks_add_sample(const struct burst_sample *sample);
void ranks_hold(const struct core_hold *hold);
void ranks_end_poll(const struct poll_end *end);
void ranks_end_thread(const struct progress *progress);

/* Ends each rank where it stands, as the job has failed. All facts must have been read. */
void ranks_abandon(void);

/* Ends a burst that no call follows. */
void profile_end_burst(struct rank_profile *profile, const struct progress *progress, double date);

/* Spends the time until `date` in the actor's call. */
static inline void actor_advance(struct actor *actor, double date)
{
    if (date > actor->moment.date)
        moment_advance(&actor->moment, date,
                       (struct spending){.place = actor->site ? &actor->site->in_call : NULL,
                                         .rank = actor->rank,
                                         .thread = actor->thread});
}

/* The actor needs something that was complete at `end`. */
static inline void actor_await(struct actor *actor, const struct moment *end,
                               const struct readiness *ready, double arrival)
{
    actor->last_arrival = MAX(actor->last_arrival, arrival);
    /* In an exchange with one late rank, the missing data is what users look for. */
    if (ready->date > actor->ready.date ||
        (ready->date == actor->ready.date && ready->kind == LATE_SENDER &&
         actor->ready.rank != actor->rank))
        actor->ready = *ready;
    moment_await(&actor->moment, end);
}

/* The same for a rank, whose wait may have begun several polls ago. */
static inline void profile_await(struct rank_profile *profile, const struct moment *end,
                                 const struct readiness *ready, double arrival)
{
    if (!profile->actor.site)
        return;
    if (UNLIKELY(profile->call.polls))
        loop_find(profile->polling, end->date, &profile->actor.moment);
    actor_await(&profile->actor, end, ready, arrival);
}

/* Divides the call's time until a later date. A call such as a fence waits several times over. */
void profile_settle(struct rank_profile *profile, double date);

/* Fills `copy`, which holds no moment yet, with the state in which the rank starts something. */
static inline void profile_post(struct rank_profile *profile, double date, struct actor *copy)
{
    struct actor *actor = &profile->actor;

    if (actor->site && date > profile->settled)
        profile_settle(profile, date);
    *copy = (struct actor){.rank = actor->rank,
                           .thread = actor->thread,
                           .site = actor->site,
                           .moment = moment_copy(&actor->moment),
                           .ready = {.date = date, .rank = actor->rank, .thread = actor->thread}};
}

/* On a modelled node, its receiver may have to stay in MPI for a passage that it does not await. */
void profile_carry(int receiver, const struct moment *arrival);

/* The call only looks at memory, which `writer` was the last to change. That may be NULL. */
void profile_look(struct rank_profile *profile, const struct actor *writer);

#endif
