/* The requests that a trace has started, and the lines that end them. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/p2p/exchange.h"
#include "replay/record/recording.h"

static struct map by_request, by_wildcard;

static struct tracked *find(const struct request *request)
{
    return request ? map_get(&by_request, &request, sizeof request) : NULL;
}

static void activate(const struct rank *self, struct tracked *tracked)
{
    struct recording *recording = recording_of(self);

    tracked->is_active = true;
    tracked->completion = self->process.thread.clock;
    list_append(&recording->pending, &tracked->in_pending);
    recording->pending_count++;
}

static void deactivate(const struct rank *self, struct tracked *tracked)
{
    if (!tracked->is_active)
        return;
    tracked->is_active = false;
    list_remove(&tracked->in_pending);
    recording_of(self)->pending_count--;
}

struct tracked *requests_track(const struct rank *self, const struct request *request,
                               struct request_key key, bool is_persistent)
{
    struct tracked *tracked = pool_take(sizeof *tracked);
    void **slot = map_slot(&by_request, &request, sizeof request);

    *tracked = (struct tracked){
        .request = request, .sibling = *slot, .key = key, .is_persistent = is_persistent};
    *slot = tracked;
    if (request->kind == &receive_in_call)
        return tracked;
    tracked->id = ++recording_of(self)->requests_made;
    if (!is_persistent)
        activate(self, tracked);
    return tracked;
}

long requests_track_other(const struct rank *self, const struct request *request,
                          enum visibility visibility, bool is_persistent)
{
    struct tracked *tracked = requests_track(self, request, COLLECTIVE_KEY, is_persistent);

    tracked->visibility = visibility;
    return tracked->id;
}

long requests_id_of(const struct request *request)
{
    return find(request) ? find(request)->id : 0;
}

void requests_note_wildcard(struct tracked *tracked, const struct receive *receive)
{
    tracked->wildcard = receive;
    tracked->pattern = line_pattern(tracked->key.source, tracked->key.tag);
    *map_slot(&by_wildcard, &receive, sizeof receive) = tracked;
}

/* On another machine, the wildcard could take another message, which the rest would not fit. */
static void on_match(const struct message *message, const struct receive *receive)
{
    struct tracked *tracked = map_remove(&by_wildcard, &receive, sizeof receive);

    if (!tracked)
        return;
    tracked->wildcard = NULL;
    tracked->key.source = message->from->process.index;
    tracked->key.tag = message->entry.envelope.tag;
    line_resolve(message->to->process.index, tracked->pattern, tracked->key.source,
                 tracked->key.tag);
}

static void forget(const struct rank *self, const struct request *request)
{
    struct tracked *tracked = map_remove(&by_request, &request, sizeof request);

    while (tracked) {
        struct tracked *sibling = tracked->sibling;
        deactivate(self, tracked);
        if (tracked->wildcard)
            map_remove(&by_wildcard, &tracked->wildcard, sizeof tracked->wildcard);
        pool_give(tracked, sizeof *tracked);
        tracked = sibling;
    }
}

/* What was cancelled never happened. */
static void drop_if_cancelled(const struct request *request)
{
    const struct tracked *tracked = find(request);

    if (tracked && request->is_cancelled) {
        line_revoke(request->owner->process.index, tracked->line);
        forget(request->owner, request);
    }
}

static void write_wait(const struct rank *self, const struct tracked *tracked, bool has_more)
{
    line_begin(self->process.index, tracked->visibility, "wait");
    line_number(tracked->key.source);
    line_number(tracked->key.destination);
    line_number(tracked->key.tag);
    line_option(OPTION_ID, tracked->id);
    if (has_more)
        line_option(OPTION_MORE, true);
    line_end();
}

static long count_active(struct request *const *requests, int count)
{
    long active = 0;

    for (int i = 0; i < count; i++) {
        if (requests[i])
            drop_if_cancelled(requests[i]);
        for (const struct tracked *each = find(requests[i]); each; each = each->sibling)
            active += each->is_active;
    }
    return active;
}

static void on_wait(struct rank *self, struct request *const *requests, int count)
{
    long left = count_active(requests, count);
    /* SimGrid's "waitall" means every request of the rank. */
    bool is_for_all = left > 1 && left == recording_of(self)->pending_count;

    if (is_for_all) {
        line_begin(self->process.index, FOR_ALL, "waitall");
        line_number(left);
        line_end();
    }
    for (int i = 0; i < count; i++) {
        struct tracked *first = find(requests[i]);
        for (struct tracked *each = first; each && each->is_active; each = each->sibling) {
            recording_found(self, first->completion);
            if (!is_for_all)
                write_wait(self, each, --left > 0);
            deactivate(self, each);
        }
        if (first && !first->is_persistent)
            forget(self, requests[i]);
    }
}

static void on_completion(const struct request *request)
{
    struct tracked *tracked = find(request);

    if (tracked)
        tracked->completion = engine_now;
}

static void write_about(const struct rank *self, enum visibility visibility, const char *action,
                        const struct tracked *tracked)
{
    recording_begin_line(self, visibility, action);
    line_number(tracked->id);
    line_end();
}

/* A persistent send or receive is written anew each time, and is not found here. */
static void on_restart(const struct request *request)
{
    struct tracked *tracked = find(request);

    if (!tracked || !tracked->is_persistent)
        return;
    write_about(request->owner, FOR_ALL, "start", tracked);
    activate(request->owner, tracked);
}

static void on_free(const struct request *request)
{
    drop_if_cancelled(request);
    for (const struct tracked *each = find(request); each; each = each->sibling)
        write_about(request->owner, FOR_US, "free", each);
    forget(request->owner, request);
}

void requests_write_leftovers(const struct rank *self)
{
    const struct list *pending = &recording_of(self)->pending;

    while (!list_is_empty(pending))
        on_free(CONTAINER_OF(pending->next, struct tracked, in_pending)->request);
}

void record_requests(struct observer *observer)
{
    observer->matched = on_match;
    observer->request_completed = on_completion;
    observer->requests_awaited = on_wait;
    observer->request_restarted = on_restart;
    observer->request_freed = on_free;
}
