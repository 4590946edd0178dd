#include "check/strict/accesses.h"

#include "base/memory.h"
#include "base/ranges/spans.h"
#include "check/strict/extents.h"
#include "check/strict/loans.h"
#include "check/strict/lull.h"
#include "check/strict/windows.h"
#include "mpi/core/news.h"
#include "process/life.h"

#include <stdlib.h>

enum {
    LARGEST_COPIED_WINDOW = 1 << 20
};

enum effect {
    PUTS,
    GETS,
    IS_ATOMIC,
    EFFECTS
};

struct open_access {
    struct span span;
    struct cover cover; /* in the target; empty once it is complete there */
    struct deed deed;
    struct member *target;
    const struct request *request;
    struct list at_origin, at_target; /* each is in a list until it is complete there */
    enum effect effect;
    bool fetches;
    uint64_t data; /* a digest of what a put carries */
    /* Between fences, if the target's memory was copied: what it should hold. */
    bool is_watched, was_stored_to;
    uint64_t digest;
};

/* What an origin has open on one target. */
struct batch {
    struct list in_origin;
    struct list at_origin, at_target;
    int target;
};

struct member {
    const struct win *win;
    struct map batches; /* by target */
    struct list batch_list;
    unsigned long fences, accesses_since_fence;
    unsigned long calls_at_fence; /* of its rank, when it left the last */
    bool has_lingered;
    struct spans open[EFFECTS];
    struct list exposed; /* what origins have completed, until its MPI_Win_wait */
    char *copy;          /* of its memory at the last fence, or NULL */
};

struct watched_window {
    unsigned long fences;
    int size, holders;
    struct member members[];
};

static struct map windows, by_request;

static struct watched_window *window_of(const struct win *win)
{
    void **slot = map_slot(&windows, &win->window->context, sizeof win->window->context);
    int size = win->comm->size;

    if (!*slot) {
        struct watched_window *window =
            allocate_zeroed(1, sizeof *window + (size_t)size * sizeof *window->members);
        window->size = window->holders = size;
        for (int rank = 0; rank < size; rank++) {
            window->members[rank].win = win_member(win, rank);
            list_init(&window->members[rank].batch_list);
            list_init(&window->members[rank].exposed);
        }
        *slot = window;
    }
    return *slot;
}

static struct member *member_of(const struct win *win)
{
    return &window_of(win)->members[win_rank(win)];
}

static struct batch *batch_for(struct member *origin, int target)
{
    struct batch **batch = (struct batch **)map_slot(&origin->batches, &target, sizeof target);

    if (!*batch) {
        *batch = pool_take(sizeof **batch);
        (*batch)->target = target;
        list_init(&(*batch)->at_origin);
        list_init(&(*batch)->at_target);
        list_append(&origin->batch_list, &(*batch)->in_origin);
    }
    return *batch;
}

static bool meets(const struct span *span, const void *cover)
{
    return covers_meet(&((const struct open_access *)span)->cover, cover);
}

static struct open_access *access_meeting(const struct spans *spans, const struct cover *cover)
{
    struct interval hull = cover_hull(cover);

    return (struct open_access *)spans_find(spans, hull.low, hull.high, meets, cover);
}

/* Two puts of the same data to the same bytes give one result in either order. */
static bool clashes(const struct span *span, const void *subject)
{
    const struct open_access *other = (const struct open_access *)span;
    const struct open_access *access = subject;

    if (access->effect == PUTS && other->effect == PUTS && access->data == other->data &&
        covers_are_equal(&access->cover, &other->cover))
        return false;
    return covers_meet(&access->cover, &other->cover);
}

static void check_conflicts(const struct open_access *access)
{
    const struct win *target = access->target->win;

    if (access->effect != GETS && access->cover.repeats_bytes)
        finding_stop(CHECK_WINDOWS, &access->deed, NULL,
                     "conflicting one-sided accesses: parts of target_datatype share bytes");
    for (enum effect effect = 0; effect < EFFECTS; effect++) {
        if (effect == access->effect && effect != PUTS)
            continue;

        const struct open_access *other = (const struct open_access *)spans_find(
            &access->target->open[effect], access->span.low, access->span.high, clashes, access);
        if (!other)
            continue;

        struct interval shared = covers_share(&access->cover, &other->cover);
        finding_stop(CHECK_WINDOWS, &other->deed, &access->deed,
                     "conflicting one-sided accesses: both reach bytes %zu to %zu of the window of "
                     "rank %d, and the first is not complete",
                     (size_t)(shared.low - (uintptr_t)target->base),
                     (size_t)(shared.high - 1 - (uintptr_t)target->base),
                     target->owner->process.index);
    }
}

static uint64_t digest_of_buffer(const struct rank *owner, const struct buffer *buffer)
{
    struct cover cover = cover_of(buffer);
    uint64_t digest = folds_exist ? 0 : cover_digest(&cover, owner, 0, SIZE_MAX);

    cover_destroy(&cover);
    return digest;
}

static uint64_t digest_in_memory(const struct open_access *access)
{
    return cover_digest(&access->cover, access->target->win->owner, 0, SIZE_MAX);
}

static void open_at_target(struct open_access *access, const struct win *win, struct batch *batch)
{
    const struct member *target = access->target;
    struct interval hull = cover_hull(&access->cover);

    access->span = (struct span){.low = hull.low, .high = hull.high};
    check_conflicts(access);

    struct open_access *twin = access_meeting(&target->open[access->effect], &access->cover);
    bool has_twin = twin && covers_are_equal(&twin->cover, &access->cover);
    spans_add(&access->target->open[access->effect], &access->span);
    list_append(&batch->at_target, &access->at_target);
    /* One get watches for all that are like it, and like puts would look like stores. */
    access->is_watched =
        win->has_used_fence && target->copy && access->effect != IS_ATOMIC && !has_twin;
    if (has_twin && access->effect == PUTS)
        twin->is_watched = false;
    if (access->is_watched)
        access->digest = cover_digest(
            &access->cover, NULL, (uintptr_t)target->copy - (uintptr_t)target->win->base, SIZE_MAX);
}

/* A lock that others may share keeps nothing apart, so let their accesses come too. */
static void linger(struct win *win, struct member *origin, int target_rank)
{
    const struct target *target = target_find(win, target_rank);

    if (origin->has_lingered ||
        !(win->locks_all || (target && target->lock_type == MPI_LOCK_SHARED)))
        return;
    origin->has_lingered = true;
    lull_await(win->owner);
}

static void open_buffer(struct rank *self, const struct buffer *buffer, enum usage usage,
                        const struct open_access *access)
{
    if (!buffer)
        return;
    extent_check(self, buffer);
    loan_open_buffer(self, buffer, usage, access);
}

void access_check(struct win *win, const struct access *access)
{
    struct member *origin = member_of(win);

    /* As MPI_Win_start may. An access then belongs to the exposure that is open. */
    if (win->access_group && checks_for(CHECK_WINDOWS))
        win_await(win, &win->missing_posts, "its targets to call MPI_Win_post", -1);

    struct batch *batch = batch_for(origin, access->target_rank);
    struct open_access *open = pool_take(sizeof *open);
    enum effect plain = access->origin ? PUTS : GETS;
    *open = (struct open_access){.deed = deed_of(win->owner),
                                 .target = &window_of(win)->members[access->target_rank],
                                 .effect = access->op ? IS_ATOMIC : plain,
                                 .fetches = access->result != NULL};
    origin->accesses_since_fence++;
    list_append(&batch->at_origin, &open->at_origin);
    open_buffer(win->owner, access->origin, USE_READS, open);
    open_buffer(win->owner, access->result, USE_FILLS, open);
    if (checks_for(CHECK_WINDOWS))
        open->cover = cover_of(&access->target);
    if (open->cover.count == 0)
        return;
    if (open->effect == PUTS)
        open->data = digest_of_buffer(win->owner, access->origin);
    open_at_target(open, win, batch);
    linger(win, origin, access->target_rank);
}

static void release_if_done(struct open_access *access)
{
    if (access->cover.count == 0 && list_is_empty(&access->at_origin))
        pool_give(access, sizeof *access);
}

static void leave_target(struct open_access *access)
{
    spans_remove(&access->target->open[access->effect], &access->span);
    list_remove(&access->at_target);
    cover_destroy(&access->cover);
}

/* One that has fetched its data has no more to do at its target. */
static void complete_at_origin(struct open_access *access)
{
    loans_close(access);
    if (access->request)
        map_remove(&by_request, &access->request, sizeof access->request);
    if (access->fetches && access->cover.count > 0)
        leave_target(access);
    list_remove(&access->at_origin);
    list_init(&access->at_origin);
    release_if_done(access);
}

void access_note_start(struct win *win, const struct access *access, const MPI_Request *request)
{
    struct batch *batch = map_get(&member_of(win)->batches, &access->target_rank, sizeof(int));

    if (!request || !batch || list_is_empty(&batch->at_origin))
        return;

    struct open_access *open =
        CONTAINER_OF(batch->at_origin.previous, struct open_access, at_origin);
    open->request = handle_object(*request, HANDLE_REQUEST);
    *map_slot(&by_request, &open->request, sizeof open->request) = open;
}

void access_note_update(const struct win *member, const struct buffer *memory, bool is_done)
{
    const struct member *target = member_of(member);

    if (!target->copy)
        return;

    struct cover cover = cover_of(memory);
    struct open_access *put = cover.count > 0 ? access_meeting(&target->open[PUTS], &cover) : NULL;
    cover_destroy(&cover);
    if (put && put->is_watched && is_done)
        put->digest = digest_in_memory(put);
    else if (put && put->is_watched)
        put->was_stored_to = put->digest != digest_in_memory(put);
}

/* Any other call than these may have ordered its stores and the accesses of others. */
static bool has_only_accessed_and_fenced(const struct member *member)
{
    return calls_made_by(member->win->owner) ==
           member->calls_at_fence + member->accesses_since_fence + 1;
}

static void check_stores(const struct open_access *access)
{
    const struct win *target = access->target->win;
    struct interval hull = cover_hull(&access->cover);

    if (!has_only_accessed_and_fenced(access->target) || window_has_lost_memory(target) ||
        !target->owner->caller->call ||
        (!access->was_stored_to && access->digest == digest_in_memory(access)))
        return;

    const struct deed fence = deed_of(target->owner);
    finding_stop(
        CHECK_WINDOWS, &access->deed, &fence,
        "conflicting accesses: %s reaches bytes %zu to %zu of the window of rank %d, which "
        "stored there itself since its last fence",
        access->deed.call, (size_t)(hull.low - (uintptr_t)target->base),
        (size_t)(hull.high - 1 - (uintptr_t)target->base), fence.process);
}

static void complete_at_target(struct list *accesses)
{
    LIST_EACH_SAFE (node, accesses) {
        struct open_access *access = CONTAINER_OF(node, struct open_access, at_target);

        if (access->is_watched)
            check_stores(access);
        leave_target(access);
        release_if_done(access);
    }
}

static void complete_batch(struct member *origin, struct batch *batch, enum window_step step)
{
    LIST_EACH_SAFE (node, &batch->at_origin)
        complete_at_origin(CONTAINER_OF(node, struct open_access, at_origin));
    if (step == WINDOW_COMPLETED) {
        LIST_EACH_SAFE (node, &batch->at_target) {
            list_remove(node);
            list_append(&CONTAINER_OF(node, struct open_access, at_target)->target->exposed, node);
        }
    } else if (step != WINDOW_FLUSHED_LOCALLY) {
        complete_at_target(&batch->at_target);
    }
    if (!list_is_empty(&batch->at_target))
        return;
    map_remove(&origin->batches, &batch->target, sizeof batch->target);
    list_remove(&batch->in_origin);
    pool_give(batch, sizeof *batch);
}

static void complete_batches(struct member *origin, int target, enum window_step step)
{
    struct batch *one = map_get(&origin->batches, &target, sizeof target);

    origin->has_lingered = false;
    if (one)
        complete_batch(origin, one, step);
    if (target != ALL_TARGETS)
        return;
    LIST_EACH_SAFE (node, &origin->batch_list)
        complete_batch(origin, CONTAINER_OF(node, struct batch, in_origin), step);
}

static void copy_memory(struct member *member)
{
    const struct win *win = member->win;
    int flavor = win->window->flavor;

    if ((flavor != MPI_WIN_FLAVOR_CREATE && flavor != MPI_WIN_FLAVOR_ALLOCATE) || win->size == 0 ||
        win->size > LARGEST_COPIED_WINDOW || folds_exist || processes_share_memory ||
        window_has_lost_memory(win) || !checks_for(CHECK_WINDOWS)) {
        free(member->copy);
        member->copy = NULL;
        return;
    }
    if (!member->copy)
        member->copy = allocate((size_t)win->size, 1);
    memcpy(member->copy, process_locate(&win->owner->process, win->base), (size_t)win->size);
}

/* When the first member leaves a fence, all others are inside it, and all accesses are complete. */
static void end_epoch(struct watched_window *window)
{
    window->fences++;
    for (struct member *each = window->members; each < window->members + window->size; each++) {
        LIST_EACH (node, &each->batch_list)
            complete_at_target(&CONTAINER_OF(node, struct batch, in_origin)->at_target);
    }
    for (int rank = 0; rank < window->size; rank++)
        copy_memory(&window->members[rank]);
}

static void leave_fence(struct member *member)
{
    struct watched_window *window = window_of(member->win);

    if (++member->fences > window->fences)
        end_epoch(window);
    complete_batches(member, ALL_TARGETS, WINDOW_FENCED);
    member->calls_at_fence = calls_made_by(member->win->owner);
    member->accesses_since_fence = 0;
}

static void leave_window(struct member *member)
{
    const struct win *win = member->win;
    struct watched_window *window = window_of(win);

    map_destroy(&member->batches, NULL);
    free(member->copy);
    if (--window->holders == 0)
        free(map_remove(&windows, &win->window->context, sizeof win->window->context));
}

static void on_synchronisation(const struct window_news *news)
{
    struct member *member = member_of(news->win);

    if (news->step == WINDOW_FENCED)
        leave_fence(member);
    else if (news->step == WINDOW_COMPLETED)
        complete_batches(member, ALL_TARGETS, news->step);
    else if (news->step == WINDOW_WAITED)
        complete_at_target(&member->exposed);
    else if (news->step == WINDOW_UNLOCKED || news->step == WINDOW_FLUSHED ||
             news->step == WINDOW_FLUSHED_LOCALLY)
        complete_batches(member, news->target, news->step);
    else if (news->step == WINDOW_FREED)
        leave_window(member);
}

static void on_request_seen(const struct request *request)
{
    struct open_access *access = map_get(&by_request, &request, sizeof request);

    if (access)
        complete_at_origin(access);
}

static void on_request_freed(const struct request *request)
{
    struct open_access *access = map_remove(&by_request, &request, sizeof request);

    if (access)
        access->request = NULL;
}

void accesses_watch(void)
{
    static struct observer observer = {.window_synchronised = on_synchronisation,
                                       .request_seen = on_request_seen,
                                       .request_freed = on_request_freed};

    observers_add(&observer);
}
