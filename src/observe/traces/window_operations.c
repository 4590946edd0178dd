/* One-sided operations. Each ends, for a trace, in the call that tells its origin so. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/core/news.h"
#include "mpi/rma/win.h"
#include "observe/traces/objects.h"
#include "observe/traces/operations.h"

#include <stdlib.h>

/* An origin's accesses to one target that are yet to be complete there. */
struct unfinished {
    struct list in_origin;
    int target;
    uint64_t *ids;
    size_t count, capacity;
    size_t ended_here; /* how many of the first are complete at the origin */
};

struct traced_origin {
    struct map by_target;
    struct list all;
    unsigned posted_group;
};

static struct map origins; /* by struct win */

static struct traced_origin *origin_of(const struct win *win)
{
    struct traced_origin **origin = (struct traced_origin **)map_slot(&origins, &win, sizeof win);

    if (!*origin) {
        *origin = allocate_zeroed(1, sizeof **origin);
        list_init(&(*origin)->all);
    }
    return *origin;
}

static void on_access(const struct window_access *access)
{
    struct traced_origin *origin = origin_of(access->win);
    void **slot = map_slot(&origin->by_target, &access->target, sizeof access->target);
    const struct traced_operation operation = {.kind = OPERATION_ACCESS,
                                               .detail = access->kind,
                                               .object = traced_window(access->win),
                                               .peer = access->target,
                                               .id = operation_next_id(),
                                               .sent = (uint64_t)access->bytes_sent,
                                               .received = (uint64_t)access->bytes_fetched};
    struct unfinished *open = *slot;

    if (!open) {
        *slot = open = allocate_zeroed(1, sizeof *open);
        open->target = access->target;
        list_append(&origin->all, &open->in_origin);
    }
    open->ids = make_room(open->ids, open->count, &open->capacity, sizeof *open->ids);
    open->ids[open->count++] = operation.id;
    operation_add_at_entry(access->win->owner, operation);
}

static void end_accesses(const struct window_news *news, struct unfinished *open)
{
    struct traced_operation end = {.kind = OPERATION_ACCESS_ENDS_HERE,
                                   .object = traced_window(news->win)};

    for (; open->ended_here < open->count; open->ended_here++) {
        end.id = open->ids[open->ended_here];
        operation_add(news->win->owner, end);
    }
    if (news->step == WINDOW_FLUSHED_LOCALLY)
        return;
    end.kind = OPERATION_ACCESS_ENDS_THERE;
    for (size_t i = 0; i < open->count; i++) {
        end.id = open->ids[i];
        operation_add(news->win->owner, end);
    }
    map_remove(&origin_of(news->win)->by_target, &open->target, sizeof open->target);
    list_remove(&open->in_origin);
    free(open->ids);
    free(open);
}

static void end_what_it_completes(const struct window_news *news, struct traced_origin *origin)
{
    bool ends_epoch = news->step == WINDOW_FENCED || news->step == WINDOW_COMPLETED;
    bool flushes = news->step == WINDOW_UNLOCKED || news->step == WINDOW_FLUSHED ||
                   news->step == WINDOW_FLUSHED_LOCALLY;

    if (ends_epoch || (flushes && news->target == ALL_TARGETS)) {
        LIST_EACH_SAFE (node, &origin->all)
            end_accesses(news, CONTAINER_OF(node, struct unfinished, in_origin));
    } else if (flushes) {
        struct unfinished *open = map_get(&origin->by_target, &news->target, sizeof news->target);

        if (open)
            end_accesses(news, open);
    }
}

static void on_step(const struct window_news *news)
{
    struct traced_origin *origin = origin_of(news->win);
    struct traced_operation step = {.kind = OPERATION_WINDOW_ENTERED,
                                    .detail = news->step,
                                    .is_exclusive = news->is_exclusive,
                                    .object = traced_window(news->win),
                                    .peer = news->target};

    step.group = news->group ? traced_group((struct group *)news->group) : origin->posted_group;
    if (news->step == WINDOW_POSTED)
        origin->posted_group = step.group;
    if (news->step == WINDOW_CREATED || news->step == WINDOW_FREED || news->step == WINDOW_FENCED ||
        news->step == WINDOW_LOCKED)
        operation_add_at_entry(news->win->owner, step);
    end_what_it_completes(news, origin);
    step.kind = OPERATION_WINDOW_STEP;
    operation_add(news->win->owner, step);
    if (news->step == WINDOW_FREED) {
        map_destroy(&origin->by_target, NULL);
        free(map_remove(&origins, &news->win, sizeof news->win));
    }
}

void window_operations_observe(void)
{
    static struct observer observer = {.window_accessed = on_access,
                                       .window_synchronised = on_step};

    observers_add(&observer);
}
