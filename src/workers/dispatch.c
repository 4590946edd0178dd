#include "workers/dispatch.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "compute/pace/pace.h"
#include "compute/pace/stopwatch.h"
#include "process/copies/copies.h"
#include "process/image/real.h"
#include "settings/settings.h"
#include "workers/account.h"
#include "workers/bounds.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    OFFERS_PER_WORKER = 4,
    LOADS_PER_TIMING = 8,
    /* A burst that goes away makes about two more swaps, and must save more than they cost. */
    LOADS_IN_LEAST_BURST = 5
};

/* Real seconds: between two looks at the bursts that run on and on, and until they are recalled. */
static const double LONGEST_WAIT = 0.01, PATIENCE = 1;

/* The same for one whose lane is wanted, while the other workers have nothing to do. */
static const double PATIENCE_FOR_LANE = 1e-3;

/* A burst that is the only one, and shorter than this, is not worth another thread's while. */
static const double SHORTEST_ALONE = 50e-6;

/* Ranks that have a worker each stay on it for at least this long. */
static const double TIME_ON_A_CORE = 0.05;

/* Ranks that run in turns hold their temporary memory all at once: a second more for this much. */
static const double BYTES_PER_SECOND = 16 << 20;

/* Of one lane. */
struct station {
    struct list waiting; /* outings */
    struct list in_turn; /* while it has some and is not lent */
    struct outing *out;
    long faults_when_seen;    /* of the job, when that one's leg was first found to run on; or 0 */
    struct process *returned; /* the latest, which may have yet to run at home */
};

static struct station *stations;
static struct list turns;
static size_t worker_count, waiting_count, out_count;
static double spare_time, lending_time;
static void (*look_around)(void);

static struct {
    struct event event;
    double due; /* in real time; 0 if no burst has been queued since the last */
} round_of_offers;

static struct image_lane *lane_of(const struct outing *outing)
{
    return outing->process->image->lane;
}

static struct station *station_of(const struct outing *outing)
{
    return &stations[lane_of(outing)->number];
}

static struct outing *first_at(const struct station *station)
{
    return CONTAINER_OF(station->waiting.next, struct outing, in_lane);
}

static bool is_short_and_alone(const struct outing *outing)
{
    return waiting_count + out_count == 1 && outing->forecast.expected < SHORTEST_ALONE &&
           outing->burst.spent < SHORTEST_ALONE && settings.shortest_parallel_burst > 0;
}

bool dispatch_has_worker_for_each_rank(void)
{
    return process_count() <= worker_count;
}

/* To move on to the next worker shows what a slow core costs, and cools the rank's caches. */
static size_t count_moves(void)
{
    static size_t count;
    static double moved_at, unexplained_then;

    if (pace_unexplained_seconds - unexplained_then > TIME_ON_A_CORE / 2 &&
        stopwatch_wall_time() - moved_at > TIME_ON_A_CORE) {
        count++;
        moved_at = stopwatch_wall_time();
        unexplained_then = pace_unexplained_seconds;
    }
    return count;
}

static size_t own_member(const struct outing *outing)
{
    return (lane_of(outing)->number + count_moves()) % worker_count;
}

bool dispatch_is_cold_at_home(const struct outing *outing)
{
    return dispatch_has_worker_for_each_rank() && outing->forecast.expected < TIME_ON_A_CORE &&
           own_member(outing) != CHIEF;
}

/*
 * A rank keeps to its worker, as on a real machine. On another, its data would come from that one's
 * cache, which can be slower than from memory.
 */
static void choose_member(struct outing *outing)
{
    struct crew_job *job = &outing->job;
    size_t lane = lane_of(outing)->number;

    job->is_reserved = dispatch_has_worker_for_each_rank() || is_short_and_alone(outing);
    if (dispatch_has_worker_for_each_rank())
        job->member = own_member(outing);
    else if (job->is_reserved)
        job->member = CHIEF;
    else
        job->member = outing->has_been_away ? outing->latest_member : lane % worker_count;
}

/* Now and then it is timed. Rare slow ones must not keep long bursts at home for good. */
static void load(struct process *process)
{
    const double news = 0.1, most_counted = 10e-6;
    static unsigned turn;
    double start = turn++ % LOADS_PER_TIMING == 0 ? stopwatch_wall_time() : 0;

    process_current = process_visit(process);
    if (start > 0)
        lending_time += news * (fmin(stopwatch_wall_time() - start, most_counted) - lending_time);
}

static void lend(struct station *station)
{
    struct outing *outing = station->out = first_at(station);

    load(outing->process);
    /* Not when it left: the ranks before it may have shown since that its burst is short. */
    if (outing->may_fetch)
        outing->bytes_to_fetch = burst_cache_rules->plan_fetch(outing->process);
    outing->may_fetch = false;
    thread_pointer_move(spare_thread_pointer);
    list_remove(&outing->in_lane);
    list_remove(&station->in_turn);
    waiting_count--;
    out_count++;
    station->faults_when_seen = 0;
    lane_of(outing)->is_lent = true;
    choose_member(outing);
    crew_offer(&outing->job);
}

static void take_back(struct outing *outing)
{
    struct station *station = station_of(outing);

    lane_of(outing)->is_lent = false;
    station->out = NULL;
    out_count--;
    if (!list_is_empty(&station->waiting))
        list_append(&turns, &station->in_turn);
}

/* A lane is kept for a process that has just come back, unless a worker would go idle. */
static void offer(const struct station *wanted)
{
    round_of_offers.due = 0;
    LIST_EACH_SAFE (node, &turns) {
        struct station *station = CONTAINER_OF(node, struct station, in_turn);
        bool is_needed = station->returned && station->returned->thread.state == THREAD_READY;

        if (out_count >= OFFERS_PER_WORKER * worker_count)
            return;
        if (station != wanted && (!is_needed || out_count < worker_count))
            lend(station);
    }
}

static void welcome(struct outing *outing)
{
    struct thread *thread = &outing->process->thread;

    take_back(outing);
    bounds_remove(outing);
    account_add_leg(outing);
    station_of(outing)->returned = outing->process;
    thread->state = THREAD_SUSPENDED;
    thread_resume(thread);
}

static bool collect(void)
{
    bool has_any = false;

    for (struct crew_job *job; (job = crew_collect()); has_any = true)
        welcome(CONTAINER_OF(job, struct outing, job));
    return has_any;
}

static long page_faults(void)
{
    struct rusage use;

    REAL(getrusage)(RUSAGE_SELF, &use);
    return use.ru_minflt;
}

/* Each turn is as long as all before it, so that a long burst is cut in few places. */
static bool is_overdue(struct station *station)
{
    const struct outing *outing = station->out;
    double leg = crew_cpu_time(&outing->job) - outing->cpu_time_at_start;

    if (leg < LONGEST_WAIT)
        return false;
    if (station->faults_when_seen == 0)
        station->faults_when_seen = page_faults();

    double bytes_taken = (double)(page_faults() - station->faults_when_seen) * getpagesize();
    return leg - bytes_taken / BYTES_PER_SECOND > fmax(PATIENCE, outing->burst.spent);
}

/* An endless burst would keep its worker and its lane for good. */
static void recall_overdue(double now)
{
    static double latest;

    if (now - latest < LONGEST_WAIT)
        return;
    latest = now;
    look_around();
    for (size_t i = 0; i < lane_count; i++)
        if (stations[i].out && stations[i].out->job.is_running && is_overdue(&stations[i]))
            crew_interrupt(&stations[i].out->job);
}

static void pass_time(double seconds, bool may_help)
{
    double start = stopwatch_wall_time();

    if (!may_help || !crew_help())
        crew_wait(fmin(seconds, LONGEST_WAIT));

    double end = stopwatch_wall_time();
    spare_time += end - start;
    recall_overdue(end);
}

/* With enough bursts queued there is no hurry, but they may be endless and never become fewer. */
static bool should_advance(void)
{
    static double latest;
    double now = stopwatch_wall_time();

    if (crew_queued_count() >= worker_count && now - latest < LONGEST_WAIT)
        return false;
    latest = now;
    return true;
}

static void stall(void)
{
    while (!collect()) {
        offer(NULL);

        double next = engine_next_date();
        double shortfall = should_advance() ? bounds_reach_for(next) : INFINITY;

        if (next <= engine_now || shortfall == 0)
            break;
        pass_time(shortfall, true);
    }
    bounds_hold();
}

static void put_first(struct outing *outing)
{
    struct station *station = station_of(outing);

    list_append(station->waiting.next, &outing->in_lane);
    waiting_count++;
    take_back(outing);
}

/* On a process's stack no other lane is lent meanwhile: it might be that process's own. */
static void reclaim(struct image_lane *lane)
{
    struct station *station = &stations[lane->number];
    bool is_on_engine = !thread_running;
    double since = stopwatch_wall_time();

    if (crew_withdraw(&station->out->job))
        put_first(station->out);
    for (collect(); lane->is_lent; collect()) {
        if (is_on_engine)
            offer(station);
        if ((!is_on_engine || out_count < worker_count) &&
            stopwatch_wall_time() - since > PATIENCE_FOR_LANE)
            crew_interrupt(&station->out->job);
        pass_time(PATIENCE_FOR_LANE, is_on_engine);
    }
    bounds_hold();
}

bool dispatch_empty_crew(double patience)
{
    double start = stopwatch_wall_time();

    for (size_t i = 0; i < lane_count && crew_queued_count() > 0; i++)
        if (stations[i].out && crew_withdraw(&stations[i].out->job))
            put_first(stations[i].out);
    for (collect(); out_count > 0 && stopwatch_wall_time() < start + patience; collect())
        crew_wait(fmin(patience, LONGEST_WAIT));
    bounds_hold();
    spare_time += stopwatch_wall_time() - start;
    return out_count == 0;
}

static void make_round(struct event *event)
{
    (void)event;
    offer(NULL);
    if (collect())
        bounds_hold();
}

/*
 * The engine must wait whenever it needs a lane that is lent. So where ranks share lanes, it first
 * gathers bursts for as long as one of them takes, or until it has enough.
 */
static bool is_time_for_round(const struct outing *outing)
{
    if (is_short_and_alone(outing) && !dispatch_has_worker_for_each_rank())
        return false;
    if (process_count() <= lane_count || waiting_count >= lane_count)
        return true;

    double now = stopwatch_wall_time();
    if (round_of_offers.due == 0)
        round_of_offers.due = now + outing->forecast.expected;
    return now >= round_of_offers.due;
}

/*
 * Bursts that are half done hold their temporary arrays. If they piled up, the heaps would grow,
 * and the page faults would be measured.
 */
static bool keeps_its_turn(struct outing_record *burst)
{
    if (burst->legs > 1 &&
        burst->spent - burst->spent_before_turn < fmax(PATIENCE, burst->spent_before_turn) / 2)
        return true;
    burst->spent_before_turn = burst->spent;
    return false;
}

void dispatch_queue(struct outing *outing)
{
    struct station *station = station_of(outing);

    outing->job.goes_first = keeps_its_turn(&outing->burst);
    if (list_is_empty(&station->waiting))
        list_append(&turns, &station->in_turn);
    if (outing->job.goes_first) {
        list_remove(&station->in_turn);
        list_append(turns.next, &station->in_turn);
    }
    list_append(outing->job.goes_first ? station->waiting.next : &station->waiting,
                &outing->in_lane);
    waiting_count++;
    bounds_add(outing);
    if (!round_of_offers.event.instant && is_time_for_round(outing))
        event_schedule(&round_of_offers.event, engine_now, make_round);
}

void dispatch_start(size_t workers, void (*on_look)(void))
{
    look_around = on_look;
    worker_count = workers;
    stations = allocate_zeroed(lane_count, sizeof *stations);
    for (size_t i = 0; i < lane_count; i++)
        list_init(&stations[i].waiting);
    list_init(&turns);
    lane_reclaim = reclaim;
    bounds_start(stall);
}

double dispatch_spare_time(void)
{
    return spare_time;
}

double dispatch_least_burst(void)
{
    double least = settings.shortest_parallel_burst;

    return least > 0 ? fmax(least, LOADS_IN_LEAST_BURST * lending_time) : 0;
}
