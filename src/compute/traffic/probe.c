#include "compute/traffic/probe.h"

#include "base/map.h"
#include "compute/pace/pace.h"
#include "compute/pace/stopwatch.h"
#include "compute/traffic/watch.h"
#include "process/image/addresses.h"
#include "process/life.h"
#include "process/ticker.h"

#include <math.h>

/* A pause is so many times as long as the probe before it: few while little is known. */
static const double FIRST_PAUSE = 2, PAUSE_GROWTH = 0.25, HASTY_PAUSE = 5, LONGEST_PAUSE = 30;

/* Seconds. A probe counts as at least so long. */
static const double LEAST_COST = 0.5e-3;

/* This machine's shared cache surely keeps a line for so many bytes, and seconds. */
static const double MOST_WATCHED_BYTES = 8e6, LONGEST_WATCH = 4e-3;

/* A preview is somewhat longer than the windows of late, in instructions. */
static const double FIRST_REACH = 600e3, LEAST_REACH = 20e3, SPARE_REACH = 1.3, REACH_KEPT = 0.9;

/* To deliver a timer's signal takes up to so many times as long as to set it. */
static const double DELIVERY_OVER_SETTING = 2.5;

/* Where that is slow, a window is longer. */
static const double WINDOW_OVER_SETTING = 3;

static struct ticker starter, pacer;
static double (*cache_of_process)(const struct process *self);
static unsigned started_count;
static double reach = FIRST_REACH;
static double usual_setting; /* seconds, near the median */
static bool follows_other_timer, is_due, is_hastened, expects_brief_burst;
static struct probe_tally tally;

static struct {
    const struct process *rank; /* NULL between probes */
    enum {
        TIMING,
        TIMING_PREVIEWED,
        WATCHING
    } stage;
    double phase;
    double cost; /* in seconds */
    struct preview preview;
    double set_at, opened_at, planned; /* of the window, or the watch */
    double idle_before;
    struct line_watch watch;
    double seconds_of_use, seconds_in_cache; /* of its lines */
    double fresh_rate;                       /* at which the burst came to those, in bytes */
} probe;

/* When a handler began. */
struct arrival {
    double wall_time, cpu_time;
};

static struct arrival arrive(void)
{
    /* The kernel likes to preempt on the way out of a reading of the CPU clock. */
    double wall_time = stopwatch_wall_time();

    return (struct arrival){wall_time, stopwatch_cpu_time()};
}

static void plan_next(double longest_pause)
{
    double pause = fmin(FIRST_PAUSE + PAUSE_GROWTH * started_count, longest_pause);

    ticker_plan(&starter, pause * fmax(probe.cost, LEAST_COST));
}

void probes_hasten(void)
{
    if (probe.rank || is_due || is_hastened)
        return;
    plan_next(HASTY_PAUSE);
    is_hastened = true;
}

static void open_window(double cpu_time)
{
    probe.set_at = stopwatch_wall_time();
    probe.idle_before = probe.set_at - cpu_time;
    ticker_plan(&pacer, probe.planned);
    probe.opened_at = stopwatch_wall_time();
    stopwatch_discount(fmin(probe.opened_at - probe.set_at, PROBE_WINDOW));
    usual_setting += copysign(PROBE_WINDOW / 25, probe.opened_at - probe.set_at - usual_setting);
}

/* The last act of a handler, none of which is charged. */
static void leave(struct arrival arrival)
{
    double cpu_time = stopwatch_cpu_time();

    stopwatch_discount(cpu_time - arrival.cpu_time);
    probe.cost += cpu_time - arrival.cpu_time;
    if (probe.rank)
        open_window(cpu_time);
    else
        plan_next(LONGEST_PAUSE);
}

/* In a virtual machine, to set a timer and to deliver its signal take much of a window. */
static double seconds_run_until(double now)
{
    double setting = probe.opened_at - probe.set_at;

    return fmax(probe.planned - setting, now - probe.opened_at - DELIVERY_OVER_SETTING * setting);
}

/* After the pause of a preview, memory is faster for a while. So hindsight is tried first. */
static void start_timing(const ucontext_t *registers, bool is_previewed)
{
    if (is_previewed)
        probe.preview = preview_run(registers, (uint32_t)reach);
    else
        preview_remember(registers);
    probe.stage = is_previewed ? TIMING_PREVIEWED : TIMING;
    probe.planned = fmax(PROBE_WINDOW, WINDOW_OVER_SETTING * usual_setting);
}

static void conclude(bool has_watched_enough)
{
    double rate = watch_traffic(&probe.watch) / probe.seconds_of_use;

    *(has_watched_enough ? &tally.streamed : &tally.perhaps_streamed) += rate;
    tally.fresh += probe.fresh_rate;
    tally.count++;
    probe.rank = NULL;
}

/* Of the lines that were used until that date of the preview, in so many seconds. */
static void choose_watch(uint32_t date, double seconds)
{
    /* As for copies, a cache is of less and less use to a sweep of up to twice its size. */
    double cache_bytes = (1 + probe.phase) * cache_of_process(probe.rank);

    probe.watch = watch_choose(&probe.preview, date, cache_bytes, probe.phase);
    probe.seconds_of_use = seconds;
    probe.fresh_rate = probe.watch.bytes / seconds;
    probe.seconds_in_cache = cache_bytes / fmax(probe.fresh_rate, LEAST_RATE) - seconds / 2;
}

static void start_watching(void)
{
    double rate = probe.fresh_rate;

    if (rate < LEAST_RATE)
        probe.watch.bytes = 0;
    if (rate < LEAST_RATE || probe.watch.is_settled || probe.seconds_in_cache < PROBE_WINDOW / 2) {
        conclude(true);
        return;
    }
    watch_begin(&probe.watch);
    probe.stage = WATCHING;
    probe.planned = fmin(probe.seconds_in_cache, fmin(MOST_WATCHED_BYTES / rate, LONGEST_WATCH));
}

static void end_timing(const ucontext_t *registers, double seconds)
{
    int64_t date = -1;

    expects_brief_burst = false;
    if (probe.stage == TIMING)
        probe.preview = preview_in_hindsight(registers, (uint32_t)(2 * reach), &date);
    else
        date = preview_date_of(registers);

    if (date >= 0) {
        reach = fmax(fmax(SPARE_REACH * (double)date, REACH_KEPT * reach), LEAST_REACH);
        reach = fmin(reach, LONGEST_PREVIEW);
        choose_watch((uint32_t)date, seconds);
        start_watching();
    } else if (probe.stage == TIMING) {
        start_timing(registers, true);
    } else if (probe.preview.could_go_on && reach < LONGEST_PREVIEW) {
        reach = fmin(2 * reach, LONGEST_PREVIEW);
        start_timing(registers, true);
    } else {
        tally.failures++;
        probe.rank = NULL;
    }
}

static struct process *computing_rank(void)
{
    struct process *self = process_running();

    return self && self->in_program && self->is_timed && !self->is_studied ? self : NULL;
}

/* Such a thread has had no chance to come back to its lines, or has lost them. */
static bool was_off_core(struct arrival arrival)
{
    if (probe_is_timing())
        return arrival.wall_time - probe.set_at > 2 * probe.planned ||
               probe.opened_at - probe.set_at > probe.planned / 2;
    return arrival.wall_time - arrival.cpu_time > probe.idle_before + PROBE_WINDOW;
}

static void on_pace(const ucontext_t *registers)
{
    /* Its burst has ended, and probes_collect() has the rest. */
    if (!probe.rank || !probe.rank->in_program)
        return;

    struct arrival arrival = arrive();
    double seconds = seconds_run_until(arrival.wall_time);

    if (computing_rank() != probe.rank || was_off_core(arrival)) {
        probe.rank = NULL;
        leave(arrival);
        return;
    }
    stopwatch_discount(arrival.wall_time - probe.opened_at - seconds);
    if (probe_is_timing()) {
        end_timing(registers, seconds);
    } else {
        watch_end(&probe.watch);
        conclude(probe.planned >= probe.seconds_in_cache);
    }
    leave(arrival);
}

static void start_probe(const ucontext_t *registers)
{
    struct process *self = computing_rank();

    /* A stand-in may be about to make a call that a signal would cut short. */
    if (!self || cache_of_process(self) < 0 ||
        objects_is_ours((const void *)registers->uc_mcontext.gregs[REG_RIP])) {
        if (!follows_other_timer)
            plan_next(HASTY_PAUSE);
        return;
    }

    struct arrival arrival = arrive();

    is_due = is_hastened = false;
    pace_note_probe(self);
    probe.rank = self;
    probe.cost = 0;
    /* Phases fall evenly, so that errors cancel. */
    probe.phase = fmod(GOLDEN_SECTION * started_count++, 1);
    start_timing(registers, expects_brief_burst);
    leave(arrival);
}

static void on_start(const ucontext_t *registers)
{
    if (follows_other_timer)
        is_due = true;
    else
        start_probe(registers);
}

void probes_leave_start_to_ticks(void)
{
    follows_other_timer = true;
}

void probes_follow_tick(const ucontext_t *registers)
{
    if (is_due)
        start_probe(registers);
}

/* A tick that came due during a handler of ours is taken before the program has run again. */
void probes_reopen_window(void)
{
    if (!probe_is_timing())
        return;
    if (stopwatch_wall_time() - probe.opened_at < probe.planned / 2) {
        open_window(stopwatch_cpu_time());
        return;
    }
    ticker_plan(&pacer, 0);
    probe.rank = NULL;
    ticker_plan(&starter, LEAST_COST);
}

bool probes_start(double (*cache_of)(const struct process *self))
{
    if (!previews_start())
        return false;
    cache_of_process = cache_of;
    ticker_create(&starter, CLOCK_THREAD_CPUTIME_ID, on_start);
    ticker_create(&pacer, CLOCK_MONOTONIC, on_pace);
    plan_next(FIRST_PAUSE);
    return true;
}

bool probe_is_timing(void)
{
    return probe.rank && probe.stage != WATCHING;
}

static void end_with_burst(double brief_seconds)
{
    /* Bursts of very different lengths may end at one call. */
    expects_brief_burst = brief_seconds > 0 && stopwatch_wall_time() - probe.opened_at <
                                                   brief_seconds + PROBE_WINDOW / 4;
    ticker_plan(&pacer, 0);
    if (probe.stage == TIMING || (probe.stage == TIMING_PREVIEWED && !expects_brief_burst)) {
        probe.rank = NULL;
        return;
    }
    /* On average, a probe starts halfway through a brief burst. */
    if (probe_is_timing())
        choose_watch(probe.preview.length, brief_seconds / 2);
    else
        watch_end(&probe.watch);
    if (probe.watch.count > 0)
        tally.open_line = probe.watch.lines[(int)(probe.phase * probe.watch.count)].address;
    conclude(false);
}

struct probe_tally probes_collect(double brief_seconds)
{
    if (probe.rank) {
        end_with_burst(brief_seconds);
        plan_next(LONGEST_PAUSE);
    }

    struct probe_tally found = tally;
    tally = (struct probe_tally){0};
    return found;
}
