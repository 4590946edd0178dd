#include "check/strict/windows.h"

#include "base/ranges/spans.h"
#include "check/strict/extents.h"
#include "check/strict/per_rank.h"
#include "debug/backtrace.h"
#include "mpi/core/news.h"
#include "mpi/rma/epoch.h"

#include <stdlib.h>

struct exposure {
    struct span span; /* of memory that the program gave; empty for any other */
    struct deed creation, post, lock;
    struct deed release; /* of its memory, if that has come early */
    int locks;           /* that others hold on it, one by one */

    /* As an origin, since its last fence. */
    unsigned long calls_at_fence, calls_on_window;
    struct deed own_lock;
    bool is_fence_open;
};

static struct per_rank memories, call_counts;
static struct map exposures; /* by struct win */

unsigned long calls_made_by(const struct rank *rank)
{
    return *(unsigned long *)per_rank_at(&call_counts, rank, sizeof(unsigned long));
}

static void count_call(struct rank *rank, const char *name, uintptr_t site)
{
    (void)name, (void)site;
    ++*(unsigned long *)per_rank_at(&call_counts, rank, sizeof(unsigned long));
}

static struct spans *memories_of(const struct rank *rank)
{
    return per_rank_at(&memories, rank, sizeof(struct spans));
}

static struct exposure *exposure_of(const struct win *win)
{
    void **slot = map_slot(&exposures, &win, sizeof win);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct exposure));
    return *slot;
}

static void on_created(const struct win *win, struct exposure *exposure)
{
    const struct buffer memory = buffer_of_bytes(win->base, win->size);

    exposure->creation = deed_of(win->owner);
    if (win->window->flavor != MPI_WIN_FLAVOR_CREATE || win->size == 0)
        return;
    extent_check(win->owner, &memory);
    exposure->span.low = (uintptr_t)win->base;
    exposure->span.high = exposure->span.low + (uintptr_t)win->size;
    spans_add(memories_of(win->owner), &exposure->span);
}

static void withdraw(const struct rank *rank, struct span *span)
{
    if (span->high)
        spans_remove(memories_of(rank), span);
    span->high = 0;
}

static void on_freed(const struct win *win, struct exposure *exposure)
{
    const struct deed deed = deed_of(win->owner);
    struct stack_frame frame;

    if (exposure->span.high && checks_for(CHECK_WINDOWS) &&
        backtrace_find_frame(exposure->span.low, &frame) == IN_NO_FRAME_NOW)
        finding_note(CHECK_WINDOWS, &exposure->creation, &deed,
                     "window outlives its memory: that was a variable of a function which has "
                     "returned");
    withdraw(win->owner, &exposure->span);
    free(map_remove(&exposures, &win, sizeof win));
}

static void check_not_both(const struct win *win, const struct exposure *exposure)
{
    if (win->is_exposed && exposure->locks > 0 && checks_for(CHECK_WINDOWS))
        finding_stop(CHECK_WINDOWS, &exposure->post, &exposure->lock,
                     "wrong epoch: the window of rank %d is locked while MPI_Win_post exposes it",
                     win->owner->process.index);
}

static void on_lock(const struct win *origin, int rank, int change)
{
    const struct win *target = win_member(origin, rank);
    struct exposure *exposure = exposure_of(target);

    exposure->locks += change;
    if (change < 0)
        return;
    exposure->lock = deed_of(origin->owner);
    check_not_both(target, exposure);
}

/* Other calls in between may keep the two kinds of epoch apart. */
static void on_fence(const struct win *win, struct exposure *exposure)
{
    const struct deed fence = deed_of(win->owner);

    if (exposure->is_fence_open && exposure->own_lock.call && checks_for(CHECK_WINDOWS) &&
        calls_made_by(win->owner) == exposure->calls_at_fence + exposure->calls_on_window)
        finding_stop(CHECK_WINDOWS, &exposure->own_lock, &fence,
                     "wrong epoch: a lock is taken between two fences, and the first lacks "
                     "MPI_MODE_NOSUCCEED");
    exposure->is_fence_open = win->is_fenced;
    exposure->calls_at_fence = calls_made_by(win->owner);
    exposure->calls_on_window = 0;
    exposure->own_lock.call = NULL;
}

static void on_access(const struct window_access *access)
{
    const struct exposure *target = exposure_of(win_member(access->win, access->target));
    const struct deed deed = deed_of(access->win->owner);

    exposure_of(access->win)->calls_on_window++;
    if (target->release.call && checks_for(CHECK_WINDOWS))
        finding_stop(CHECK_WINDOWS, &target->release, &deed,
                     "window outlives its memory: that was freed, and is accessed");
}

static void on_synchronisation(const struct window_news *news)
{
    const struct win *win = news->win;
    struct exposure *exposure = exposure_of(win);

    exposure->calls_on_window++;
    if (news->step == WINDOW_LOCKED)
        exposure->own_lock = deed_of(win->owner);
    if (news->step == WINDOW_FENCED) {
        on_fence(win, exposure);
    } else if (news->step == WINDOW_CREATED) {
        on_created(win, exposure);
    } else if (news->step == WINDOW_FREED) {
        on_freed(win, exposure);
    } else if (news->step == WINDOW_POSTED) {
        exposure->post = deed_of(win->owner);
        check_not_both(win, exposure);
    } else if ((news->step == WINDOW_LOCKED || news->step == WINDOW_UNLOCKED) &&
               news->target >= 0) {
        on_lock(win, news->target, news->step == WINDOW_LOCKED ? 1 : -1);
    }
}

void windows_watch(void)
{
    static struct observer observer = {.call_begun = count_call,
                                       .window_accessed = on_access,
                                       .window_synchronised = on_synchronisation};

    observers_add(&observer);
}

bool windows_hold(struct rank *rank, struct interval memory)
{
    return spans_find(memories_of(rank), memory.low, memory.high, NULL, NULL) != NULL;
}

void windows_lose_memory(struct rank *rank, struct interval memory, struct deed release)
{
    for (struct span *span;
         (span = spans_find(memories_of(rank), memory.low, memory.high, NULL, NULL));) {
        CONTAINER_OF(span, struct exposure, span)->release = release;
        withdraw(rank, span);
    }
}

bool window_has_lost_memory(const struct win *win)
{
    return exposure_of(win)->release.call != NULL;
}

void windows_conclude(struct rank *rank)
{
    while (memories_of(rank)->root)
        withdraw(rank, memories_of(rank)->root);
}
