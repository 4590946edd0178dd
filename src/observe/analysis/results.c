#include "observe/analysis/results.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "mpi/init/world.h"
#include "observe/analysis/findings.h"
#include "observe/analysis/links.h"
#include "observe/analysis/wording.h"
#include "process/life.h"

#include <math.h>

static struct results results;

/* Ranks must come in order, from 0. */
static void spread_add(struct spread *spread, int rank, double value)
{
    if (rank == 0 || value < spread->least) {
        spread->least = value;
        spread->rank_of_least = rank;
    }
    if (rank == 0 || value > spread->most) {
        spread->most = value;
        spread->rank_of_most = rank;
    }
    spread->total += value;
    spread->mean = spread->total / (rank + 1);
}

double profile_elapsed(const struct rank_profile *profile)
{
    return profile->actor.moment.date - profile->start;
}

double profile_computing(const void *profile)
{
    return ((const struct rank_profile *)profile)->tally.seconds[COMPUTING];
}

struct spread region_spread(const struct region *region)
{
    struct spread spread = {0};

    for (int rank = 0; rank < results.rank_count; rank++)
        spread_add(&spread, rank, region_seconds_of(region, rank));
    return spread;
}

char *path_line_label(const struct path_line *line)
{
    if (line->region)
        return duplicate_text(line->region->label);
    return format_text("%s at %s", line->site->name, line->site->place->label);
}

static double first_thread_first(const void *item)
{
    const struct rank_profile *profile = item;

    return -ldexp(profile->actor.rank, 28) - profile->actor.thread;
}

/* A rank is in MPI for as long as its threads together, and computes for as long as the busiest. */
static void gather_threads(struct moment *end)
{
    for (int rank = 0; rank < results.rank_count; rank++)
        if (profile_of(rank)->has_threads)
            roster_add(&results.threads,
                       duplicate(profile_of(rank), 1, sizeof(struct rank_profile)));
    for (size_t i = 0; i < profiles_of_threads.count; i++) {
        struct rank_profile *thread = roster_add(&results.threads, profiles_of_threads.items[i]);
        struct tally *sum = &profile_of(thread->actor.rank)->tally;
        double computing = fmax(sum->seconds[COMPUTING], profile_computing(thread));

        tally_add(sum, &thread->tally);
        sum->seconds[COMPUTING] = computing;
        results.thread_seconds += profile_elapsed(thread);
        moment_await(end, &thread->actor.moment);
    }
    roster_sort(&results.threads, first_thread_first);
}

static void release_chains(const struct roster *owners)
{
    for (size_t i = 0; i < owners->count; i++)
        moment_release(&((struct rank_profile *)owners->items[i])->actor.moment);
}

static void gather_ranks(void)
{
    static struct moment end;

    gather_threads(&end);
    for (int rank = 0; rank < results.rank_count; rank++) {
        struct rank_profile *profile = profile_of(rank);
        double elapsed = profile_elapsed(profile);
        double computing = profile->tally.seconds[COMPUTING];

        tally_add(&results.total, &profile->tally);
        spread_add(&results.elapsed, rank, elapsed);
        spread_add(&results.computing, rank, computing);
        spread_add(&results.ratio, rank, share_of(computing, elapsed));
        moment_await(&end, &profile->actor.moment);
    }
    results.thread_seconds += results.elapsed.total;
    results.ideal_seconds = fmin(end.ideal_date, results.seconds);
    if (critical_path_is_long(&end)) {
        release_chains(&profiles);
        release_chains(&profiles_of_threads);
    }
    results.segments = critical_path_settle(&end, &results.segment_count);
}

/* Nothing is lost of nothing. */
static double efficiency_of(double useful, double whole)
{
    return whole > 0 ? fmin(useful / whole, 1) : 1;
}

static void gather_efficiencies(void)
{
    results.efficiency = (struct efficiencies){
        .parallel = efficiency_of(results.computing.mean, results.seconds),
        .load_balance = efficiency_of(results.computing.mean, results.computing.most),
        .serialisation = efficiency_of(results.computing.most, results.ideal_seconds),
        .transfer = efficiency_of(results.ideal_seconds, results.seconds),
    };
}

static double function_weight(const void *item)
{
    const struct function_profile *function = item;

    return tally_in_mpi(&function->tally);
}

static void gather_functions(void)
{
    struct map by_name = {0};

    for (size_t i = 0; i < sites.count; i++) {
        const struct site *site = sites.items[i];
        void **slot = map_slot_text(&by_name, site->name);

        if (!*slot)
            *slot =
                roster_add(&results.functions, allocate_zeroed(1, sizeof(struct function_profile)));
        struct function_profile *function = *slot;
        function->name = site->name;
        tally_add(&function->tally, &site->tally);
    }
    roster_sort(&results.functions, function_weight);
    for (size_t i = 0; i < results.functions.count; i++)
        ((struct function_profile *)results.functions.items[i])->number = i;
    for (size_t i = 0; i < sites.count; i++) {
        struct site *site = sites.items[i];
        site->function = ((struct function_profile *)map_get_text(&by_name, site->name))->number;
    }
    map_destroy(&by_name, NULL);
}

static void add_path_line(struct path_line line)
{
    results.path_seconds[line.kind] += line.seconds;
    if (line.seconds > 0)
        roster_add(&results.path_lines, duplicate(&line, 1, sizeof line));
}

static double line_weight(const void *item)
{
    const struct path_line *line = item;

    return line->seconds;
}

static void gather_path_lines(void)
{
    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = regions.items[i];

        add_path_line((struct path_line){PATH_COMPUTING, region->account.on_path, region, NULL});
    }
    for (size_t i = 0; i < sites.count; i++) {
        const struct site *site = sites.items[i];

        add_path_line((struct path_line){PATH_NETWORK, site->in_network.on_path, NULL, site});
        add_path_line((struct path_line){PATH_IN_CALL, site->in_call.on_path, NULL, site});
    }
    roster_sort(&results.path_lines, line_weight);
}

void results_stop_short(void)
{
    results.was_stopped = true;
    ranks_abandon();
    results.seconds = engine_now;
    for (int rank = 0; rank < (int)process_count(); rank++)
        results.seconds = fmax(results.seconds, profile_of(rank)->actor.moment.date);
    for (size_t i = 0; i < profiles_of_threads.count; i++) {
        const struct rank_profile *thread = profiles_of_threads.items[i];
        results.seconds = fmax(results.seconds, thread->actor.moment.date);
    }
}

const struct results *results_gather(void)
{
    if (!results.was_stopped)
        results.seconds = processes_outcome.last_end;
    if (results.was_stopped || processes_outcome.status || world_exit_status())
        results.failure = message_of_failure();
    results.rank_count = (int)process_count();
    gather_ranks();
    sites_resolve();
    regions_resolve();
    links_resolve();
    gather_efficiencies();
    gather_functions();
    gather_path_lines();
    results.findings = findings_from(&results);
    return &results;
}
