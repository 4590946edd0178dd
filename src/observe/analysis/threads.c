#include "observe/analysis/threads.h"

#include "base/memory.h"
#include "observe/analysis/ranks.h"

#include <stdlib.h>

static bool is_shown(const struct rank_profile *profile)
{
    return profile->actor.thread == 0 || profile->tally.calls > 0;
}

/* The waker's burst goes on, so its region is not known yet. */
void threads_wake(const struct thread_waking *waking)
{
    const struct rank_profile *waker = profile_of_caller(&waking->caller);
    struct rank_profile *woken = profile_of_thread(waking->caller.rank, waking->woken);
    struct moment now = moment_copy(&waker->actor.moment);
    const struct site *site = waker->actor.site;
    struct account *place =
        site ? &waker->actor.site->in_call : &region_between(waker->last_call, NULL)->account;

    moment_advance(&now, waking->caller.clock,
                   (struct spending){
                       .place = place, .rank = waker->actor.rank, .thread = waker->actor.thread});
    if (now.date >= woken->waking.date)
        woken->waker = waker->actor.thread;
    moment_await(&woken->waking, &now);
    moment_release(&now);
}

static void forget_waking(struct rank_profile *profile)
{
    moment_release(&profile->waking);
    profile->waking = (struct moment){0};
}

/* Goes on from the thread that woke it. What is left of the wait was a timer's, or overhead. */
static void resume(struct rank_profile *profile, const struct progress *progress)
{
    struct moment *moment = &profile->actor.moment;

    moment_await(moment, &profile->waking);
    forget_waking(profile);
    if (progress->caller.clock > moment->date)
        moment_advance(
            moment, progress->caller.clock,
            (struct spending){.place = &region_between(profile->last_call, NULL)->account,
                              .rank = profile->actor.rank,
                              .thread = profile->actor.thread});
    profile->flops_done = progress->flops_done;
    profile->seconds_slept = progress->seconds_slept;
    if (!is_shown(profile))
        profile->start = moment->date;
}

void threads_begin(const struct progress *progress)
{
    resume(profile_of_caller(&progress->caller), progress);
}

void threads_end_pause(const struct thread_pause *pause)
{
    const struct progress *progress = &pause->progress;
    struct rank_profile *profile = profile_of_caller(&progress->caller);
    double now = progress->caller.clock;

    if (profile->actor.site || (profile->actor.thread == 0 && !profile->has_threads)) {
        forget_waking(profile);
        return;
    }
    if (is_shown(profile)) {
        profile_end_burst(profile, progress, pause->since);

        const struct pause_record record = {profile->actor.rank, profile->actor.thread,
                                            profile->waker, profile->actor.moment.date, now};
        profile->tally.seconds[THREAD_WAIT] += now > record.start ? now - record.start : 0;
        TELL_LISTENERS(pause, &record);
    } else {
        moment_advance(&profile->actor.moment, pause->since,
                       (struct spending){.place = &region_between(NULL, NULL)->account,
                                         .rank = profile->actor.rank});
    }
    resume(profile, progress);
}

void threads_end(const struct progress *progress)
{
    struct rank_profile *profile = profile_of_caller(&progress->caller);

    forget_waking(profile);
    if (is_shown(profile))
        ranks_end_thread(progress);
    else
        profile_forget(profile);
}
