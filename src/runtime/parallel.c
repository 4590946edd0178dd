#include "runtime/parallel.h"

#include "base/message.h"
#include "base/system/real_cores.h"
#include "binding/shortcuts.h"
#include "process/copies/copies.h"
#include "process/copies/obstacles.h"
#include "process/life.h"
#include "runtime/memory_watch.h"
#include "runtime/progress.h"
#include "settings/settings.h"
#include "workers/account.h"
#include "workers/departure.h"
#include "workers/dispatch.h"
#include "workers/workers.h"

#include <malloc.h>
#include <sys/param.h>

enum {
    /* The engine waits when it needs a lane that a worker has, so there are many more of those. */
    LANES_PER_WORKER = 8,
    MANY_OBJECTS = 16,
    /* Each lane has a sleeping thread. */
    MOST_LANES = 512,
    /* Bytes of globals. Some hundred swaps of them take as long as making a copy. */
    LEAST_WORTH_A_LANE = 32 << 10,
    /* The size of a thread's heap in the C library. */
    HEAP_BYTES = 64 << 20
};

/* Real seconds. A shorter job has lost little by having one worker. */
static const double LEAST_WORTH_TELLING = 1;

static size_t worker_count;
static const char *obstacle;

static const char *obstacle_in_settings(void)
{
    if (!settings.privatize)
        return "its ranks share their globals (smpi/privatization)";
    if (settings.switch_with_swapcontext)
        return "of contexts/factory";
    if (settings.uses_simgrid)
        return "it uses SimGrid's engine";
    if (settings.check)
        return "it is checked (-check)";
    if (settings.replay_file)
        return "it replays a trace";
    if (settings.sampled_functions || settings.speedups || settings.sample_file ||
        settings.sample_save || settings.survey_file)
        return "it samples functions";
    return settings.folding_threshold ? "its ranks write to the same folded memory" : NULL;
}

static const char *obstacle_to_workers(void)
{
    if (!settings.simulate_computation)
        return "its computation takes no time, and its output must repeat exactly";
    return NULL;
}

/* Those of libraries are mostly idle, and then cost little to swap. */
static bool has_large_globals(const struct segments *data)
{
    for (size_t i = 0; i < data->count; i++)
        if (!data->items[i].is_trackable &&
            data->items[i].moved_end > (i > 0 ? data->items[i - 1].moved_end : 0))
            return true;
    return false;
}

static size_t bytes_always_swapped(const struct segments *data)
{
    size_t bytes = 0;

    for (size_t i = 0; i < data->count; i++)
        bytes += data->items[i].is_trackable ? 0 : data->items[i].size;
    return bytes;
}

static size_t lanes_wanted(size_t rank_count)
{
    const struct image *image = image_first();

    if (settings.copy_count > 0)
        return settings.copy_count;
    /* A switch between copies costs nothing, where large globals cost two system calls. */
    if (has_large_globals(&image->data))
        return MOST_LANES;

    /* Each copy of a packaged program, with its dozens of libraries, takes 30 ms. */
    bool is_costly = image->objects.private.count > MANY_OBJECTS;
    if (!is_costly && rank_count <= MOST_LANES &&
        bytes_always_swapped(&image->data) >= LEAST_WORTH_A_LANE)
        return MOST_LANES;
    if (worker_count == 1)
        return 1;
    return MIN(LANES_PER_WORKER / (is_costly ? 2 : 1) * worker_count, MOST_LANES);
}

/* Each lane and each worker gets a heap. The C library would unmap one that falls empty. */
static void keep_heaps(size_t lanes_planned)
{
    mallopt(M_ARENA_MAX, worker_count > 1 ? (int)(lanes_planned + worker_count + 1) : 1);
    if (worker_count > 1)
        mallopt(M_TOP_PAD, HEAP_BYTES);
}

void parallel_prepare(size_t rank_count, bool has_several_programs)
{
    real_affinity();
    /* To count the cores takes a good part of a small job's time. */
    if (settings.worker_count > 0)
        worker_count = settings.worker_count;
    else
        worker_count = settings.simulate_computation ? real_core_count() : 1;
    worker_count = MIN(worker_count, rank_count);
    obstacle = worker_count > 1 ? obstacle_to_workers() : NULL;
    if (obstacle)
        worker_count = 1;

    size_t wanted = MIN(lanes_wanted(rank_count), rank_count);
    if (wanted == 1)
        return;

    const char *to_copies =
        has_several_programs ? "it has several programs" : obstacle_in_settings();
    if (!to_copies)
        to_copies = copies_obstacle();
    if (!to_copies) {
        keep_heaps(wanted);
        shortcuts_start();
        processes_copy_program(wanted);
    }
    if (worker_count > 1 && lane_count == 0)
        obstacle = to_copies ? to_copies : "the system allows no more threads";
    worker_count = MIN(worker_count, MAX(lane_count, 1));
}

static void tell_obstacle(const char *reason)
{
    say("orrery: the job has one worker, because %s", reason);
}

void parallel_start(void)
{
    if (worker_count > 1)
        worker_count = workers_start(worker_count, memory_watch_look);
    if (obstacle && settings.worker_count > 0)
        tell_obstacle(obstacle);
}

void parallel_conclude(void)
{
    bool matters = settings.worker_count > 0 || progress_elapsed() >= LEAST_WORTH_TELLING;

    if (obstacle && settings.worker_count == 0 && matters)
        tell_obstacle(obstacle);
    if (worker_count > 1 && departures_obstacle() && matters)
        tell_obstacle(departures_obstacle());
    if (accounts.seconds_in_turns > accounts.seconds / 2 && matters)
        say("orrery: most bursts ran one at a time, because they do not fit in the cache together, "
            "and do not repeat closely enough for that to be corrected");
    if (worker_count > 1 && settings.tells_of_workers)
        say("orrery: %zu workers, %zu copies of the program; %.3f s of %.3f s of computation ran "
            "side by side, and %.3f s of the run was serial",
            worker_count, lane_count, accounts.seconds_away, accounts.seconds,
            progress_elapsed() - dispatch_spare_time());
}
