#include "observe/analysis/threads.h"

#include "base/memory.h"
#include "observe/analysis/messages.h"

#include <stdlib.h>

static bool is_shown(const struct rank_profile *profile)
{
    return profile->actor.thread == 0 || profile->tally.calls > 0;
}

/* The waker's burst goes on, so its region is not known yet. */
static void on_wake(struct rank *rank, const struct rank_thread *other)
{
    const struct rank_profile *waker = profile_of_caller(rank);
    struct rank_profile *woken = profile_of_thread(rank->process.index, other->number);
    struct moment now = moment_copy(&waker->actor.moment);
    const struct site *site = waker->actor.site;
    struct account *place =
        site ? &waker->actor.site->in_call : &region_between(waker->last_call, NULL)->account;

    moment_advance(&now, rank->process.thread.clock,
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
static void resume(struct rank_profile *profile, const struct process *process)
{
    struct moment *moment = &profile->actor.moment;

    moment_await(moment, &profile->waking);
    forget_waking(profile);
    if (process->thread.clock > moment->date)
        moment_advance(
            moment, process->thread.clock,
            (struct spending){.place = &region_between(profile->last_call, NULL)->account,
                              .rank = profile->actor.rank,
                              .thread = profile->actor.thread});
    profile->flops_done = process->flops_done;
    profile->seconds_slept = process->seconds_slept;
    if (!is_shown(profile))
        profile->start = moment->date;
}

static void on_begin(struct rank *rank)
{
    messages_expect_threads();
    resume(profile_of_caller(rank), &rank->process);
}

static void on_wait(struct rank *rank, const char *call, double since, bool is_in_flops)
{
    struct rank_profile *profile = profile_of_caller(rank);
    double now = rank->process.thread.clock;

    (void)call, (void)is_in_flops;
    if (profile->actor.site || (profile->actor.thread == 0 && !profile->has_threads)) {
        forget_waking(profile);
        return;
    }
    if (is_shown(profile)) {
        profile_end_burst(profile, rank, since);

        const struct pause_record pause = {profile->actor.rank, profile->actor.thread,
                                           profile->waker, profile->actor.moment.date, now};
        profile->tally.seconds[THREAD_WAIT] += now > pause.start ? now - pause.start : 0;
        TELL_LISTENERS(pause, &pause);
    } else {
        moment_advance(&profile->actor.moment, since,
                       (struct spending){.place = &region_between(NULL, NULL)->account,
                                         .rank = profile->actor.rank});
    }
    resume(profile, &rank->process);
}

static void on_end(struct rank *rank)
{
    struct rank_profile *profile = profile_of_caller(rank);

    forget_waking(profile);
    if (is_shown(profile))
        profile_end(rank);
    else
        profile_forget(profile);
}

void threads_observe(struct observer *observer)
{
    observer->thread_began = on_begin;
    observer->thread_ended = on_end;
    observer->thread_wakes = on_wake;
    observer->thread_waited = on_wait;
}
