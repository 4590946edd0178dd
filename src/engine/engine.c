#include "engine/engine.h"

#include "base/averages.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "engine/thread.h"
#include "settings/settings.h"

#include <sys/param.h>

enum {
    CACHED_INSTANTS = 256,
    ROUNDS_PER_HEARTBEAT = 256,
    EVENTS_FETCHED_AHEAD = 3,
    GROWTH = 4,
    LEAST_GROWN = 16
};

/*
 * Parallel programs do many things at exactly the same date, so the heaps hold instants, each a
 * queue of events. A small cache finds the instant of a date. After an eviction a date may have
 * two instants; the older one then fires first. An instant fills one cache line.
 */
struct instant {
    double date;
    uint64_t serial;
    struct heap_node in_future;
    uint32_t count, capacity, scheduled_count;
    struct event **events; /* NULL for one that was cancelled */
    struct event *first_events[2];
    uint16_t slot; /* in the cache, which another may have taken since */
    bool is_far;
};

struct cached_instant {
    double date;
    struct instant *instant;
};

double engine_now;

/*
 * Most events are a message's next step, and would pass all the ranks' distant ones on their way
 * through a single heap. So those with more than the usual delay have a heap of their own.
 */
static struct heap near, far;
static double usual_delay;
static double next_in_heaps = INFINITY;

/*
 * Where one thing leads to the next, each new event is the next to fire. So an event that is due
 * before all others waits here, and enters a heap only if another comes as early.
 */
static struct event *leader;
static struct instant lead = {.date = INFINITY};

static struct cached_instant cache[CACHED_INSTANTS];
static uint64_t instants_made;
static void (*on_heartbeat)(void);
static struct instant last = {.events = last.first_events,
                              .capacity = LENGTH_OF(last.first_events)};

/* The instants that are being fired. */
static struct {
    struct instant **instants;
    size_t count, capacity;
} due;

static struct heap *sooner_heap(void)
{
    return heap_least_key(&far) < heap_least_key(&near) ? &far : &near;
}

static void note_next_in_heaps(void)
{
    next_in_heaps = MIN(heap_least_key(&far), heap_least_key(&near));
}

static double next_date(void)
{
    return MIN(lead.date, next_in_heaps);
}

static uint16_t slot_of(double date)
{
    uint64_t bits = 0;

    memcpy(&bits, &date, sizeof bits);
    return hash_word(bits) % CACHED_INSTANTS;
}

static void forget(const struct instant *instant)
{
    if (cache[instant->slot].instant == instant)
        cache[instant->slot].instant = NULL;
}

static void release_events(const struct instant *instant)
{
    if (UNLIKELY(instant->events != instant->first_events))
        pool_give(instant->events, instant->capacity * sizeof(void *));
}

static void destroy(struct instant *instant)
{
    release_events(instant);
    pool_give(instant, sizeof *instant);
}

static void drop_cancelled(struct instant *instant)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < instant->count; i++) {
        struct event *event = instant->events[i];

        if (event) {
            event->place = kept;
            instant->events[kept++] = event;
        }
    }
    instant->count = kept;
}

static __attribute__((noinline)) void make_room_in(struct instant *instant)
{
    /* Only `last` is joined while it is being fired. */
    if (instant != &last && instant->scheduled_count <= instant->count / 2) {
        drop_cancelled(instant);
        return;
    }

    uint32_t capacity = MAX(GROWTH * instant->capacity, LEAST_GROWN);
    struct event **events = pool_take(capacity * sizeof(void *));
    memcpy(events, instant->events, instant->count * sizeof(void *));
    release_events(instant);
    instant->events = events;
    instant->capacity = capacity;
}

static __attribute__((noinline)) void join(struct instant *instant, struct event *event)
{
    if (UNLIKELY(instant->count == instant->capacity))
        make_room_in(instant);
    event->instant = instant;
    event->place = instant->count;
    instant->events[instant->count++] = event;
    instant->scheduled_count++;
}

static __attribute__((noinline)) void open_instant(struct event *event, double date, uint16_t slot)
{
    static const double NEWS_WEIGHT = 1.0 / 64;
    struct instant *instant = pool_take(sizeof *instant);
    double delay = date - engine_now;

    instant->date = date;
    instant->serial = instants_made++;
    instant->count = instant->scheduled_count = 1;
    instant->capacity = LENGTH_OF(instant->first_events);
    instant->events = instant->first_events;
    instant->first_events[0] = event;
    instant->slot = slot;
    instant->is_far = delay > usual_delay;
    event->instant = instant;
    event->place = 0;
    cache[slot] = (struct cached_instant){date, instant};
    if (delay < INFINITY)
        usual_delay = mean_towards(usual_delay, delay, NEWS_WEIGHT);
    next_in_heaps = MIN(next_in_heaps, date);
    heap_add(instant->is_far ? &far : &near, &instant->in_future, date);
}

static void file_event(struct event *event, double date)
{
    uint16_t slot = slot_of(date);

    if (cache[slot].date == date && cache[slot].instant)
        join(cache[slot].instant, event);
    else
        open_instant(event, date, slot);
}

static void vacate_lead(void)
{
    leader = NULL;
    lead.date = INFINITY;
}

static void demote_leader(void)
{
    open_instant(leader, lead.date, slot_of(lead.date));
    vacate_lead();
}

static __attribute__((noinline)) void file_with_leader(struct event *event, double date)
{
    demote_leader();
    file_event(event, date);
}

void event_schedule(struct event *event, double date, void (*fire)(struct event *event))
{
    if (date < engine_now)
        date = engine_now;
    event->fire = fire;
    if (LIKELY(!leader && date < next_in_heaps)) {
        leader = event;
        lead.date = date;
        event->instant = &lead;
    } else if (leader && date <= lead.date) {
        file_with_leader(event, date);
    } else {
        file_event(event, date);
    }
}

void event_schedule_last(struct event *event, void (*fire)(struct event *event))
{
    event->fire = fire;
    join(&last, event);
}

void event_cancel(struct event *event)
{
    struct instant *instant = event->instant;

    if (!instant)
        return;
    event->instant = NULL;
    if (instant == &lead) {
        vacate_lead();
        return;
    }
    instant->events[event->place] = NULL;
    if (--instant->scheduled_count == 0 && heap_holds(&instant->in_future)) {
        heap_remove(instant->is_far ? &far : &near, &instant->in_future);
        note_next_in_heaps();
        forget(instant);
        destroy(instant);
    }
}

double engine_next_date(void)
{
    return threads_are_ready() || last.scheduled_count > 0 ? engine_now : next_date();
}

static double last_date_in(const struct heap *heap)
{
    double date = leader ? lead.date : engine_now;

    for (size_t i = 0; i < heap->count; i++)
        date = fmax(date, heap->entries[i].key);
    return date;
}

double engine_last_date(void)
{
    return fmax(last_date_in(&near), last_date_in(&far));
}

/* An event's owner lies on both sides of it. */
static ALWAYS_INLINE void prefetch_owner(const struct event *event)
{
    prefetch_lines((void *)((uintptr_t)event - (uintptr_t)2 * CACHE_LINE), 4);
}

static void prefetch_first_owners(const struct instant *instant)
{
    for (uint32_t i = 0; i < MIN(instant->count, EVENTS_FETCHED_AHEAD); i++)
        prefetch_owner(instant->events[i]);
}

static ALWAYS_INLINE void fire_all(struct instant *instant)
{
    for (uint32_t i = 0; i < instant->count; i++) {
        struct event *event = instant->events[i];

        if (i + EVENTS_FETCHED_AHEAD < instant->count)
            prefetch_owner(instant->events[i + EVENTS_FETCHED_AHEAD]);
        if (UNLIKELY(!event))
            continue;
        instant->scheduled_count--;
        event->instant = NULL;
        event->fire(event);
    }
}

static struct instant *first_in(const struct heap *heap)
{
    return CONTAINER_OF(heap->entries[0].node, struct instant, in_future);
}

/* What was put off for long has left the cache, so the heap's next is fetched a turn ahead. */
static ALWAYS_INLINE struct instant *take_next_instant(struct heap *heap)
{
    struct instant *instant = first_in(heap);

    heap_pop(heap);
    note_next_in_heaps();
    forget(instant);
    if (heap->count > 0)
        prefetch_first_owners(first_in(heap));
    return instant;
}

static void add_to_due(struct instant *instant)
{
    size_t at = due.count++;

    if (UNLIKELY(at == due.capacity))
        due.instants = make_room(due.instants, at, &due.capacity, sizeof *due.instants);
    for (; at > 0; at--) {
        struct instant *before = due.instants[at - 1];
        if (before->date < instant->date || before->serial < instant->serial)
            break;
        due.instants[at] = before;
    }
    due.instants[at] = instant;
}

/* As in SimGrid, events closer than the precision happen together. */
static ALWAYS_INLINE bool is_next_due(void)
{
    return next_in_heaps < engine_now + settings.time_precision || next_in_heaps == engine_now;
}

__attribute__((noinline)) static void fire_with_next(struct instant *first)
{
    add_to_due(first);
    while (is_next_due())
        add_to_due(take_next_instant(sooner_heap()));
    for (size_t i = 0; i < due.count; i++) {
        fire_all(due.instants[i]);
        destroy(due.instants[i]);
    }
    due.count = 0;
}

static __attribute__((noinline)) void fire_next_instants(void)
{
    if (leader)
        demote_leader();

    struct instant *first = take_next_instant(sooner_heap());
    if (is_next_due()) {
        fire_with_next(first);
        return;
    }
    fire_all(first);
    destroy(first);
}

static void fire_next_events(void)
{
    struct event *event = leader;

    if (UNLIKELY(!event || is_next_due())) {
        fire_next_instants();
        return;
    }
    vacate_lead();
    event->instant = NULL;
    event->fire(event);
}

__attribute__((noinline)) static void fire_last_events(void)
{
    fire_all(&last);
    last.count = 0;
}

static bool advance(void)
{
    static unsigned rounds;
    double date = next_date();

    if (UNLIKELY(last.count > 0) && date > engine_now) {
        fire_last_events();
        return true;
    }
    if (UNLIKELY(date >= INFINITY))
        return false;
    engine_now = date;
    fire_next_events();
    if (UNLIKELY(++rounds % ROUNDS_PER_HEARTBEAT == 0) && on_heartbeat)
        on_heartbeat();
    return true;
}

void engine_run(void (*heartbeat)(void))
{
    on_heartbeat = heartbeat;
    threads_run(advance);
}
