/* A step of the job begins when the last rank begins it: that rank will also be the last to end. */
#include "steps/steps.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/units.h"
#include "settings/settings.h"
#include "steps/marker.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* In steps. Ranks that wait only for their neighbours may be several apart. */
    LONGEST_LEAD = 8
};

/* By this share a rank's steps must be slower than the job's, to be taken for slower. */
static const double SLOWER = 0.03;

struct mark {
    size_t step;
    double date;
};

struct walker {
    size_t begun;
    double date;              /* of its latest step */
    struct mark older, newer; /* at its last two powers of two */
};

struct steps_outcome steps_outcome;

static struct forecast_rule rule;
static struct sparse_array walkers;
static void (*on_cut)(void);
static size_t next_forecast;

/* For each step, up to the one after the last: its date so far, and the ranks that have begun it.
 */
static struct {
    double *dates;
    size_t *ranks;
    size_t count, date_capacity, rank_capacity;
} starts;

static void note_start(size_t step, double date)
{
    if (step == starts.count) {
        starts.dates = make_room(starts.dates, step, &starts.date_capacity, sizeof *starts.dates);
        starts.ranks = make_room(starts.ranks, step, &starts.rank_capacity, sizeof *starts.ranks);
        starts.dates[step] = 0;
        starts.ranks[step] = 0;
        starts.count++;
    }
    starts.dates[step] = fmax(starts.dates[step], date);
    starts.ranks[step]++;
    if (step == 0) {
        steps_outcome.rank_count++;
        steps_outcome.begun = 0;
        next_forecast = 0;
    }
    if (starts.ranks[step] == steps_outcome.rank_count)
        steps_outcome.begun = step + 1;
}

static void walk(struct walker *walker, double date)
{
    size_t step = walker->begun++;

    walker->date = date;
    if (powerof2(step)) {
        walker->older = walker->newer;
        walker->newer = (struct mark){step, date};
    }
    steps_outcome.most_begun = MAX(steps_outcome.most_begun, walker->begun);
    if (step <= rule.total)
        note_start(step, date);
}

static double expected_date(size_t step)
{
    size_t known = MIN(step, steps_outcome.begun - 1);

    return starts.dates[known] + (double)(step - known) * steps_outcome.forecast.mean;
}

/* One that is ahead and slower will set the pace later, as in a pipeline that is still filling. */
static bool is_any_rank_losing_its_lead(void)
{
    const struct forecast *forecast = &steps_outcome.forecast;
    double slack = (double)(forecast->period + 1) * forecast->mean;

    for (size_t i = 0; i < process_count(); i++) {
        const struct walker *walker = sparse_array_at(&walkers, i);

        if (walker->begun == 0)
            continue;
        double expected = expected_date(walker->begun - 1) - expected_date(walker->older.step);
        if (walker->date - walker->older.date > (1 + SLOWER) * expected + slack)
            return true;
    }
    return false;
}

static bool knows_the_rest(size_t run)
{
    struct forecast *forecast = &steps_outcome.forecast;

    if (run == rule.total) {
        forecast->seconds = forecast->margin = 0;
        return true;
    }
    if (run < next_forecast && run != rule.enough)
        return false;
    next_forecast = forecast_next_count(run);
    *forecast = forecast_make(starts.dates, run, &rule);
    if (forecast->verdict == VERDICT_SETTLED && is_any_rank_losing_its_lead())
        forecast->verdict = VERDICT_TREND;
    return forecast->verdict == VERDICT_SETTLED;
}

static void end_job_now(struct event *event)
{
    (void)event;
    on_cut();
}

static void cut_short(size_t run)
{
    static struct event end;

    steps_outcome.is_cut_short = true;
    steps_outcome.run = run;
    steps_outcome.set_up_seconds = starts.dates[0];
    steps_outcome.run_seconds = starts.dates[run] - starts.dates[0];
    steps_outcome.predicted_seconds = starts.dates[run] + steps_outcome.forecast.seconds;
    event_schedule(&end, engine_now, end_job_now);
}

/*
 * A rank that waits for nobody would take all its steps before the next began. Any other must go
 * on: a switch here, which the full run does not make, would cool its caches.
 */
static bool must_give_way(const struct walker *walker)
{
    return steps_outcome.rank_count < process_count() ||
           walker->begun > steps_outcome.begun + LONGEST_LEAD;
}

static void begin_step(struct process *self)
{
    struct walker *walker = sparse_array_at(&walkers, self->index);
    size_t begun_before = steps_outcome.begun;

    if (!steps_outcome.is_cut_short)
        walk(walker, self->thread.clock);
    if (steps_outcome.begun > begun_before && knows_the_rest(steps_outcome.begun - 1))
        cut_short(steps_outcome.begun - 1);
    if (steps_outcome.is_cut_short || must_give_way(walker))
        thread_catch_up(&self->thread);
    while (steps_outcome.is_cut_short)
        thread_suspend(&self->thread);
}

static void read_rule(void)
{
    const char *colon = strrchr(settings.steps, ':');
    uint32_t total = 0;

    if (!colon || colon == settings.steps || !units_parse_count(colon + 1, UINT32_MAX, &total) ||
        total == 0)
        die("-steps takes FUNCTION:N or FILE:LINE:N, where the real run has N steps, not '%.200s'",
            settings.steps);
    if (settings.steps_count > 0 && settings.steps_count < FEWEST_STEPS_TO_FORECAST)
        die("orrery/steps-count must be at least %d, or 0 to leave it to Orrery",
            FEWEST_STEPS_TO_FORECAST);
    rule = (struct forecast_rule){
        total, settings.steps_error, settings.steps_count, settings.simulate_computation,
        settings.simulate_computation && settings_origin_of("orrery/steps-error") == FROM_DEFAULTS};
    steps_outcome.total = total;
    steps_outcome.marker = format_text("%.*s", (int)(colon - settings.steps), settings.steps);
}

void steps_start(void (*end_job)(void))
{
    if (!settings.steps)
        return;
    if (settings.replay_file)
        die("-steps needs the program itself: a replay has no functions or lines");
    if (settings.tracing && settings.trace_format == TRACE_TIME_INDEPENDENT)
        die("a job that -steps cuts short cannot be replayed, so it has no time-independent trace "
            "and no orrery sensitivity. Leave -steps out, and give the program fewer steps");
    read_rule();
    on_cut = end_job;
    walkers = sparse_array_create(MOST_RANKS, sizeof(struct walker));
    marker_watch(steps_outcome.marker, steps_outcome.total, begin_step);
}
