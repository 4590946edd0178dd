#include "compute/traffic/probe.h"

#include "base/valgrind.h"
#include "compute/decoder.h"
#include "compute/pace/stopwatch.h"
#include "compute/traffic/cache_lines.h"
#include "compute/traffic/operands.h"
#include "process/image/addresses.h"
#include "process/life.h"
#include "process/ticker.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* So many operands stand for all. */
    MOST_STREAMS = 6,
    /* Each way from an operand there is a mark for each doubling of this distance. */
    NEAREST_MARK = 2048,
    MARKS = 10,
};

/* Seconds. Probes come quickly while little is known, and then cost next to nothing. */
static const double SHORTEST_PAUSE = 1e-3, PAUSE_GROWTH = 1e-4, LONGEST_PAUSE = 40e-3;

/* Seconds. A window that lasts much longer than this has found the thread off its core. */
static const double WINDOW = 50e-6;

/* Bytes a second. No node is short of this much for each core. */
static const double LEAST_RATE = 1e8;

/* This machine's shared cache surely keeps a line for so many bytes, and seconds. */
static const double MOST_WATCHED_BYTES = 8e6, LONGEST_WATCH = 4e-3;

static struct ticker starter, pacer;
static double (*cache_of_process)(const struct process *self);
static unsigned started_count;
static struct probe_tally tally;

static struct {
    const struct process *rank; /* NULL between probes */
    struct stream {
        uintptr_t address;
        double rate;
    } streams[MOST_STREAMS];
    int stream_count;
    double weight; /* of each */
    double phase;  /* from 1 to 2: where in each doubling its mark is */
    double opened_at;
    double idle_before_watch;
    bool is_watching, watches_enough;
} probe;

static void pause_probes(void)
{
    probe.rank = NULL;
    ticker_plan(&starter, fmin(SHORTEST_PAUSE + PAUSE_GROWTH * started_count, LONGEST_PAUSE));
}

static uintptr_t mark_of(const struct stream *stream, int direction, int mark)
{
    return stream->address +
           (uintptr_t)(intptr_t)(direction * ldexp(NEAREST_MARK * probe.phase, mark));
}

static void lay_marks(const struct operands *operands)
{
    probe.stream_count = MIN(operands->count, MOST_STREAMS);
    probe.weight = (double)operands->count / MAX(probe.stream_count, 1);
    /* Steps of the golden ratio spread the marks evenly, so that their errors cancel. */
    probe.phase = 1 + fmod(0.618034 * started_count++, 1);
    for (int i = 0; i < probe.stream_count; i++) {
        struct stream *stream = &probe.streams[i];

        stream->address = operands->addresses[(int)((i + probe.phase - 1) * probe.weight)];
        for (int mark = 0; mark < MARKS; mark++) {
            line_drop(mark_of(stream, +1, mark));
            line_drop(mark_of(stream, -1, mark));
        }
    }
}

/* One unused mark may lie in a gap. Past two, any that is used is another array's. */
static double bytes_passed(const struct stream *stream, int direction)
{
    double bytes = 0;

    for (int mark = 0, unused = 0; mark < MARKS && unused < 2; mark++) {
        bool is_used = line_state(mark_of(stream, direction, mark)) == LINE_USED;

        unused = is_used ? 0 : unused + 1;
        bytes += is_used ? ldexp(NEAREST_MARK, mark) : 0;
    }
    return bytes;
}

static double rate_of_unused(void)
{
    double rate = 0;

    for (int i = 0; i < probe.stream_count; i++)
        if (line_state(probe.streams[i].address) == LINE_UNUSED)
            rate += probe.streams[i].rate;
    return rate;
}

static void conclude(double rate, bool has_watched_enough)
{
    *(has_watched_enough ? &tally.streamed : &tally.perhaps_streamed) += rate;
    tally.count++;
    pause_probes();
}

/* A cache is of no use to a sweep of twice its size. */
static void start_watching(void)
{
    double reach = 2 * cache_of_process(probe.rank);
    double rate = 0;

    for (int i = 0; i < probe.stream_count; i++) {
        struct stream *stream = &probe.streams[i];

        stream->rate =
            probe.weight * fmax(bytes_passed(stream, +1), bytes_passed(stream, -1)) / WINDOW;
        rate += stream->rate;
        line_drop(stream->address);
    }
    if (rate < LEAST_RATE) {
        conclude(0, true);
        return;
    }

    double seconds = fmin(fmin(reach, MOST_WATCHED_BYTES) / rate, LONGEST_WATCH);
    probe.is_watching = true;
    probe.watches_enough = seconds >= reach / rate;
    double cpu_time = stopwatch_cpu_time();
    probe.idle_before_watch = stopwatch_wall_time() - cpu_time;
    ticker_plan(&pacer, fmax(seconds - WINDOW, WINDOW));
}

/* A thread that was off its core had no chance to come back to its lines, or has lost them. */
static void end_watching(void)
{
    double rate = rate_of_unused();
    /* The kernel likes to preempt on the way out of a reading of the CPU clock. */
    double now = stopwatch_wall_time();

    if (now - stopwatch_cpu_time() > probe.idle_before_watch + WINDOW)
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
    bool is_late = !probe.is_watching && now - probe.opened_at > 2 * WINDOW;

    (void)registers;
    /* Its burst has ended, and probes_collect() has the rest. */
    if (!probe.rank || !probe.rank->in_program)
        return;
    if (computing_rank() != probe.rank || is_late)
        pause_probes();
    else if (probe.is_watching)
        end_watching();
    else
        start_watching();
    stopwatch_leave_out(now);
}

static void on_start(const ucontext_t *registers)
{
    const struct process *self = computing_rank();
    double now = stopwatch_wall_time();

    /* A stand-in may be about to make a call that a signal would cut short. */
    if (!self || cache_of_process(self) < 0 ||
        objects_is_ours((const void *)registers->uc_mcontext.gregs[REG_RIP])) {
        pause_probes();
        return;
    }

    const struct operands operands = operands_near(registers);
    probe.rank = self;
    probe.is_watching = false;
    lay_marks(&operands);
    ticker_plan(&pacer, WINDOW);
    probe.opened_at = stopwatch_wall_time();
    stopwatch_leave_out(now);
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

struct probe_tally probes_collect(void)
{
    if (probe.rank) {
        ticker_plan(&pacer, 0);
        if (probe.is_watching)
            conclude(rate_of_unused(), false);
        else
            pause_probes();
    }

    struct probe_tally found = tally;
    tally = (struct probe_tally){0};
    return found;
}
