#include "compute/traffic/probe.h"

#include "base/valgrind.h"
#include "compute/decoder.h"
#include "compute/pace/stopwatch.h"
#include "compute/traffic/cache_lines.h"
#include "compute/traffic/scatter.h"
#include "compute/traffic/streams.h"
#include "process/image/addresses.h"
#include "process/life.h"
#include "process/ticker.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* So many operands stand for all. */
    MOST_STREAMS = 6,
    LINE_BYTES = 64
};

/* Seconds. Probes come quickly while little is known, and then cost next to nothing. */
static const double SHORTEST_PAUSE = 1e-3, PAUSE_GROWTH = 1e-4, LONGEST_PAUSE = 40e-3;

/* Bytes a second. No node is short of this much for each core. */
static const double LEAST_RATE = 1e8;

/* This machine's shared cache surely keeps a line for so many bytes, and seconds. */
static const double MOST_WATCHED_BYTES = 8e6, LONGEST_WATCH = 4e-3;

static struct ticker starter, pacer;
static double (*cache_of_process)(const struct process *self);
static unsigned started_count;
static bool follows_other_timer, is_due;
static struct probe_tally tally;

static struct {
    const struct process *rank; /* NULL between probes */
    struct stream streams[MOST_STREAMS];
    int stream_count;
    double weight; /* of each */
    uintptr_t loop;
    struct loop_counters counters;
    double opened_at, planned; /* of the window */
    double idle_before_watch, seconds_in_cache;
    enum {
        MARKING,
        MARKING_AGAIN,
        WATCHING
    } stage;
    bool watches_enough;
} probe;

static void pause_probes(void)
{
    probe.rank = NULL;
    ticker_plan(&starter, fmin(SHORTEST_PAUSE + PAUSE_GROWTH * started_count, LONGEST_PAUSE));
}

static void open_window(double seconds)
{
    ticker_plan(&pacer, seconds);
    probe.planned = seconds;
    probe.opened_at = stopwatch_wall_time();
}

static void start_marking(const ucontext_t *registers)
{
    const struct operands operands =
        scatter_find(registers, cache_of_process(probe.rank), &probe.counters);
    /* Steps of the golden ratio spread picks and marks evenly, so that their errors cancel. */
    double phase = fmod(0.618034 * started_count++, 1);

    probe.stream_count = MIN(operands.count, MOST_STREAMS);
    probe.weight = (double)operands.count / MAX(probe.stream_count, 1);
    for (int i = 0; i < probe.stream_count; i++)
        probe.streams[i] =
            stream_lay_marks(&operands, (int)((i + phase) * probe.weight), 1 + phase);
    probe.loop = operands.loop;
    open_window(FIRST_WINDOW);
}

/* Sets `fastest` to the line of the one that adds most. What is read and written crosses twice. */
static double rate_of_unused(uintptr_t *fastest)
{
    double sum = 0;
    double most = 0;

    for (int i = 0; i < probe.stream_count; i++) {
        const struct operand *first = &probe.streams[i].first;
        double rate = probe.streams[i].rate * (first->is_read + first->is_written);

        if (stream_is_reused(&probe.streams[i], probe.planned))
            continue;
        sum += rate;
        *fastest = rate > most ? first->address : *fastest;
        most = fmax(most, rate);
    }
    return probe.weight * sum;
}

static void conclude(double rate, bool has_watched_enough)
{
    bool is_glimpse = false;
    bool is_dense = true;

    for (int i = 0; i < probe.stream_count; i++) {
        is_glimpse |= probe.streams[i].is_glimpsed;
        is_dense &= probe.streams[i].is_dense || probe.streams[i].rate == 0;
    }
    tally.glimpses += is_glimpse;
    if (is_dense)
        tally.highest_dense = fmax(tally.highest_dense, rate);
    tally_add(&tally, rate, has_watched_enough);
    pause_probes();
}

/* Returns the rate of all operands. */
static double prepare_watch(void)
{
    double rate = 0;

    for (int i = 0; i < probe.stream_count; i++) {
        rate += probe.weight * probe.streams[i].rate;
        line_drop(probe.streams[i].first.address);
    }
    /* A cache is of no use to a sweep of twice its size. */
    probe.seconds_in_cache = 2 * cache_of_process(probe.rank) / fmax(rate, LEAST_RATE);
    return rate;
}

static void start_watching(void)
{
    double rate = prepare_watch();

    if (rate < LEAST_RATE) {
        conclude(0, true);
        return;
    }

    double seconds = fmin(fmin(probe.seconds_in_cache, MOST_WATCHED_BYTES / rate), LONGEST_WATCH);
    probe.stage = WATCHING;
    probe.watches_enough = seconds >= probe.seconds_in_cache;
    double cpu_time = stopwatch_cpu_time();
    probe.idle_before_watch = stopwatch_wall_time() - cpu_time;
    open_window(window_plan_second(seconds - FIRST_WINDOW));
}

static void end_marking(const ucontext_t *registers, struct window window)
{
    const struct operands now = operands_near(registers);
    bool is_same_loop = now.loop != 0 && now.loop == probe.loop;
    double turns =
        is_same_loop ? scatter_count_turns(&probe.counters, registers, window.seconds) : 0;
    bool has_restarted = false;

    for (int i = 0; i < probe.stream_count; i++) {
        struct stream *stream = &probe.streams[i];

        if (is_scattered(&stream->first)) {
            stream->rate = LINE_BYTES * turns * stream->first.misses / window_running(window);
            continue;
        }
        stream_read_marks(stream, &now, window);
        has_restarted |= is_same_loop && stream->rate > 0 && stream->sweep == 0;
    }
    /* The marks have seen only the end of the array. */
    if (has_restarted && probe.stage == MARKING) {
        probe.stage = MARKING_AGAIN;
        start_marking(registers);
    } else {
        start_watching();
    }
}

/* A thread that was off its core had no chance to come back to its lines, or has lost them. */
static void end_watching(const ucontext_t *registers, struct window window)
{
    const struct operands operands = operands_near(registers);

    for (int i = 0; i < probe.stream_count; i++)
        stream_look_again(&probe.streams[i], &operands, window);

    double rate = rate_of_unused(&(uintptr_t){0});
    /* The kernel likes to preempt on the way out of a reading of the CPU clock. */
    double now = stopwatch_wall_time();

    if (now - stopwatch_cpu_time() > probe.idle_before_watch + FIRST_WINDOW)
        pause_probes();
    else
        conclude(rate, probe.watches_enough);
}

static const struct process *computing_rank(void)
{
    const struct process *self = process_running();

    return self && self->in_program && self->is_timed && !self->is_studied ? self : NULL;
}

static void on_pace(const ucontext_t *registers)
{
    double now = stopwatch_wall_time();
    struct window window = {probe.planned, now - probe.opened_at};
    /* Such a window has found the thread off its core. */
    bool is_late = probe.stage != WATCHING && window.seconds > 2 * FIRST_WINDOW;

    /* Its burst has ended, and probes_collect() has the rest. */
    if (!probe.rank || !probe.rank->in_program)
        return;
    if (computing_rank() != probe.rank || is_late) {
        pause_probes();
        stopwatch_leave_out(now);
        return;
    }
    if (probe.stage == WATCHING)
        end_watching(registers, window);
    else
        end_marking(registers, window);
    stopwatch_leave_out(now - window.seconds + window_running(window));
}

static void start_probe(const ucontext_t *registers)
{
    const struct process *self = computing_rank();
    double now = stopwatch_wall_time();

    /* A stand-in may be about to make a call that a signal would cut short. */
    if (!self || cache_of_process(self) < 0 ||
        objects_is_ours((const void *)registers->uc_mcontext.gregs[REG_RIP])) {
        pause_probes();
        return;
    }
    probe.rank = self;
    probe.stage = MARKING;
    start_marking(registers);
    stopwatch_leave_out(now);
}

static void on_start(const ucontext_t *registers)
{
    if (follows_other_timer)
        is_due = true;
    else
        start_probe(registers);
}

void probes_follow_tick(const ucontext_t *registers)
{
    follows_other_timer = true;
    if (!is_due)
        return;
    is_due = false;
    start_probe(registers);
}

bool probes_start(double (*cache_of)(const struct process *self))
{
    if (RUNNING_ON_VALGRIND || !decoder_may_read((uintptr_t)&cache_of) || !decoder_works())
        return false;
    cache_of_process = cache_of;
    ticker_create(&starter, CLOCK_THREAD_CPUTIME_ID, on_start);
    ticker_create(&pacer, CLOCK_MONOTONIC, on_pace);
    pause_probes();
    return true;
}

bool probe_is_marking(void)
{
    return probe.rank && probe.stage == MARKING;
}

/* On average, a probe starts halfway through. */
static void end_with_brief_burst(double seconds)
{
    for (int i = 0; i < probe.stream_count; i++)
        stream_read_last_marks(&probe.streams[i], seconds / 2);
    prepare_watch();
    probe.stage = WATCHING;
}

struct probe_tally probes_collect(double brief_seconds)
{
    if (probe.rank) {
        ticker_plan(&pacer, 0);
        if (probe.stage == MARKING && brief_seconds > 0)
            end_with_brief_burst(brief_seconds);
        tally.open_watch.seconds = probe.seconds_in_cache;
        if (probe.stage == WATCHING)
            conclude(rate_of_unused(&tally.open_watch.address), false);
        else
            pause_probes();
    }

    struct probe_tally found = tally;
    tally = (struct probe_tally){0};
    return found;
}
