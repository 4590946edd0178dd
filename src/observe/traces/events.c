#include "observe/traces/events.h"

#include "base/map.h"
#include "base/memory.h"
#include "observe/files/spool.h"
#include "settings/settings.h"

#include <stdlib.h>

enum {
    EVENTS_IN_MEMORY = 1 << 16,
    USUAL_RUNS = 1 << 10
};

struct run_head {
    struct trace_event event;
    size_t run;
};

static struct spool *runs;
static bool sorts_by_rank;
static struct trace_event *held;
static size_t held_count;

/* Of threads other than main ones: the track of each, and how many each rank has. */
static struct map tracks, further_tracks;

/* The next event of each run that has one, the earliest last. */
static struct run_head *heads;
static size_t head_count;

static int compare_events(const void *first, const void *second)
{
    const struct trace_event *a = first;
    const struct trace_event *b = second;

    if (sorts_by_rank && a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (sorts_by_rank && a->track != b->track)
        return a->track < b->track ? -1 : 1;
    if (a->date != b->date)
        return a->date < b->date ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void store_run(void)
{
    qsort(held, held_count, sizeof *held, compare_events);
    spool_append(runs, spool_stream_count(runs), held, held_count * sizeof *held);
    held_count = 0;
}

unsigned tracks_of(int rank)
{
    return 1 + (unsigned)(uintptr_t)map_get(&further_tracks, &rank, sizeof rank);
}

unsigned track_of(int rank, unsigned thread)
{
    const unsigned key[] = {(unsigned)rank, thread};

    if (thread == 0)
        return 0;

    void **track = map_slot(&tracks, key, sizeof key);
    if (!*track) {
        *track = (void *)(uintptr_t)tracks_of(rank);
        *map_slot(&further_tracks, &rank, sizeof rank) = *track;
    }
    return (unsigned)(uintptr_t)*track;
}

size_t track_count(void)
{
    return process_count() + tracks.count;
}

static void add(struct trace_event event)
{
    if (held_count == EVENTS_IN_MEMORY)
        store_run();
    held[held_count++] = event;
}

/* The event, and then its end. */
static void add_both(struct trace_event event, enum event_kind ending, double end)
{
    add(event);
    event.date = end;
    event.order = next_order();
    event.kind = ending;
    add(event);
}

static void on_burst(const struct burst_record *burst)
{
    add_both((struct trace_event){burst->start, next_order(), BURST_BEGINS, burst->rank,
                                  track_of(burst->rank, burst->thread), .burst = *burst},
             BURST_ENDS, burst->end);
}

static void on_call(const struct call_record *call)
{
    add_both((struct trace_event){call->start, call->start_order, CALL_BEGINS, call->rank,
                                  track_of(call->rank, call->thread),
                                  .call = {call->site, call->end}},
             CALL_ENDS, call->end);
}

static void on_pause(const struct pause_record *pause)
{
    add_both((struct trace_event){pause->start, next_order(), PAUSE_BEGINS, pause->rank,
                                  track_of(pause->rank, pause->thread), .pause = *pause},
             PAUSE_ENDS, pause->end);
}

/* OTF2 has operations in the place of those that the program asks for. */
static bool is_drawn(const struct message_record *message)
{
    if (message->is_internal)
        return settings.trace_internals;
    return settings.trace_format != TRACE_OTF2 || message->kind == MESSAGE_COPY;
}

static void on_message(const struct message_record *message)
{
    if (!is_drawn(message))
        return;
    add((struct trace_event){message->sent, message->send_order, MESSAGE_SENT, message->from,
                             track_of(message->from, message->from_thread), .message = *message});
    add((struct trace_event){message->received, next_order(), MESSAGE_RECEIVED, message->to,
                             track_of(message->to, message->to_thread), .message = *message});
}

void events_add_operation(int rank, unsigned thread, double date,
                          const struct traced_operation *operation)
{
    add((struct trace_event){date, next_order(), OPERATION, rank, track_of(rank, thread),
                             .operation = *operation});
}

static void on_passage(const struct passage_record *passage)
{
    for (size_t i = 0; i < passage->link_count && passage->arrival > passage->departure; i++) {
        double rate = passage->bytes / (passage->arrival - passage->departure);

        add((struct trace_event){passage->departure, next_order(), LINK_LOAD_CHANGES,
                                 .load = {passage->links[i], rate}});
        add((struct trace_event){passage->arrival, next_order(), LINK_LOAD_CHANGES,
                                 .load = {passage->links[i], -rate}});
    }
}

void events_start(const struct output *beside, bool by_rank)
{
    static struct listener listener = {
        .burst = on_burst, .call = on_call, .pause = on_pause, .message = on_message};

    if (settings.trace_resources && settings.trace_format == TRACE_PAJE)
        listener.passage = on_passage;
    runs = spool_create(output_scratch_pattern(beside), beside->path, USUAL_RUNS);
    sorts_by_rank = by_rank;
    held = allocate(EVENTS_IN_MEMORY, sizeof *held);
    listeners_add(&listener);
    if (settings.trace_format == TRACE_OTF2 || settings.trace_format == TRACE_PARAVER) {
        operations_observe();
        window_operations_observe();
    }
}

/* Runs seldom overlap in time, so a head moves only a few places. */
static void take_head(size_t run)
{
    struct run_head head = {.run = run};
    size_t place = head_count;

    if (spool_read(runs, run, &head.event, sizeof head.event) < sizeof head.event)
        return;
    for (; place > 0 && compare_events(&heads[place - 1].event, &head.event) < 0; place--)
        heads[place] = heads[place - 1];
    heads[place] = head;
    head_count++;
}

void events_end(void)
{
    store_run();
    spool_rewind(runs);
    heads = allocate(spool_stream_count(runs), sizeof *heads);
    for (size_t run = spool_stream_count(runs); run > 0; run--)
        take_head(run - 1);
}

const struct trace_event *events_next(void)
{
    static struct trace_event event;

    if (head_count == 0)
        return NULL;
    event = heads[--head_count].event;
    take_head(heads[head_count].run);
    return &event;
}
