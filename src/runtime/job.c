#include "runtime/job.h"

#include "allocations/folded_sites.h"
#include "check/collectives.h"
#include "check/leftovers.h"
#include "check/messages.h"
#include "check/stall.h"
#include "check/strict/strict.h"
#include "compute/burst.h"
#include "compute/functions/sampled.h"
#include "compute/intercept/intercept.h"
#include "compute/layout.h"
#include "compute/pace/pace.h"
#include "compute/traffic/traffic.h"
#include "compute/warming/warming.h"
#include "debug/crash.h"
#include "libc/heap.h"
#include "libc/libraries.h"
#include "libc/life/exit.h"
#include "libc/threads/openmp.h"
#include "libc/time/clocks.h"
#include "model/failure.h"
#include "model/machine.h"
#include "model/network/network.h"
#include "model/network/simgrid/client.h"
#include "model/network/watched_links.h"
#include "model/tables.h"
#include "mpi/core/fatal.h"
#include "mpi/init/world.h"
#include "observe/explain.h"
#include "observe/survey/survey.h"
#include "platform/placement/placement.h"
#include "process/copies/doors.h"
#include "process/copies/mirrors.h"
#include "process/image/constructors.h"
#include "process/life.h"
#include "process/stack_end.h"
#include "process/threads/pthreads.h"
#include "replay/play/replay.h"
#include "replay/record/recorder.h"
#include "runtime/commands.h"
#include "runtime/ending.h"
#include "runtime/hosts.h"
#include "runtime/interruption.h"
#include "runtime/memory_watch.h"
#include "runtime/parallel.h"
#include "runtime/preemption.h"
#include "runtime/progress.h"
#include "runtime/rank_variables.h"
#include "runtime/resources.h"
#include "runtime/result.h"
#include "runtime/saving.h"
#include "settings/settings.h"
#include "steps/steps.h"

#include <stdlib.h>
#include <unistd.h>

static struct placement placement;

static void run_program(struct process *self, int argc, char **argv)
{
    const struct image *image = self->image;

    rank_variables_give(self);
    commands_give_streams(self);
    stack_end_give(self);
    mirrors_fetch(NULL);
    self->ties++;
    if (self == image->first) {
        intercept_notice_objects();
        openmp_notice_objects(image);
    }
    /* Constructors are not measured: the loader has run a few of rank 0's already. */
    self->in_program = true;
    if (self == image->first || settings.privatize)
        objects_initialise(&image->objects, self->index == 0, argc, argv);
    pthreads_size_teams(self);
    burst_choose_timing(self);
    burst_begin(self);
    if (settings.check)
        strict_clear_stack(self);
    self->ties--;

    int status = layout_call_main(image->main, argc, argv, environ);
    doors_pass();
    exit_rank(status);
}

static void start_models(void)
{
    machine = placement.platform;
    cpus_start();
    network_start();
    watched_links_start();
    if (settings.uses_simgrid)
        simgrid_engine_start(&placement);
}

static void start_world(int argc, char **argv, const struct later_programs *later)
{
    struct commands commands = commands_prepare(argc, argv, later, &placement);

    world_start(&placement, commands.items, (int)commands.count);
    free(commands.items);
}

void job_run(int argc, char **argv, const struct later_programs *later)
{
    struct image *image = image_first();

    progress_start();
    rank_variables_start();
    process_program = run_program;
    libraries_on_open = openmp_notice_objects;
    job_on_fatal = ending_stop_for_rank;
    mismatches_watch_messages();
    mismatches_watch_collectives();
    failure_name_ranks = host_name_ranks;

    if (settings.check)
        strict_start();
    result_start();
    if (settings.replay_file) {
        replay_prepare();
        image->main = replay_main;
    }
    placement = placement_from_settings();
    tables_expect_ranks(placement.rank_count);
    stacks_start();
    if (!settings.privatize)
        segments_share(&image->data);
    resources_prepare(image, placement.rank_count);
    /* LLVM's OpenMP would look for the simulated host's cores in /proc/cpuinfo, and abort. */
    setenv("KMP_TOPOLOGY_METHOD", "flat", true);
    crashes_watch();
    interruptions_watch();
    memory_watch_start(placement.rank_count);
    clocks_start();
    exits_start();
    stopwatch_calibrate();
    if (settings.corrects_pace)
        pace_start(placement.rank_count);
    start_models();
    parallel_prepare(placement.rank_count, later->environment != NULL);
    start_world(argc, argv, later);
    ending_watch_exits();
    steps_start(ending_cut_short);
    if (settings.analyze)
        leftovers_watch();
    explain_start(argc, argv);
    heap_start();
    folded_sites_start(memory_watch_total);
    survey_start();
    recorder_start(placement.rank_count);

    saving_prepare();
    sampled_start(placement.rank_count);
    intercept_start();
    preemption_start();
    stalls_watch();
    layout_start();
    computation_traffic_start();
    warming_start();
    parallel_start();
    engine_run(isatty(STDERR_FILENO) ? progress_show : NULL);
    ending_conclude();
}
