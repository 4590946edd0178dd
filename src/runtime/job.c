#include "runtime/job.h"

#include "base/message.h"
#include "check/collectives.h"
#include "check/deadlock.h"
#include "check/leftovers.h"
#include "check/messages.h"
#include "check/mismatch.h"
#include "check/stall.h"
#include "compute/burst.h"
#include "compute/folding/fold.h"
#include "compute/layout.h"
#include "compute/sampling/report.h"
#include "debug/backtrace.h"
#include "debug/crash.h"
#include "debug/debugger.h"
#include "debug/source.h"
#include "libc/life/exit.h"
#include "libc/time/clocks.h"
#include "model/failure.h"
#include "model/host/energy.h"
#include "model/machine.h"
#include "model/network/network.h"
#include "model/network/simgrid/client.h"
#include "model/network/watched_links.h"
#include "mpi/core/fatal.h"
#include "mpi/core/observers.h"
#include "mpi/core/rank.h"
#include "mpi/init/world.h"
#include "observe/explain.h"
#include "platform/placement/placement.h"
#include "process/console.h"
#include "process/image/objects.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/threads/pthreads.h"
#include "replay/play/replay.h"
#include "replay/record/recorder.h"
#include "runtime/hosts.h"
#include "runtime/interruption.h"
#include "runtime/memory_watch.h"
#include "runtime/preemption.h"
#include "runtime/result.h"
#include "settings/settings.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define GRACE_PERIOD 10.0 /* simulated seconds */
#define SECONDS_BEFORE_PROGRESS 2.0
#define SECONDS_BETWEEN_PROGRESS 0.25

static main_function *program_main;
static struct placement placement;
static double started_at;
static void (*mpi_on_exit)(struct process *self, int status);
static const struct process *deserter;

static void run_program(struct process *self, int argc, char **argv)
{
    /* Constructors are not measured, as the loader has run some of rank 0's already. */
    self->in_program = true;
    if (self->index == 0 || settings.privatize)
        objects_initialise(self->index == 0, argc, argv);
    workers_size_teams(self);
    burst_choose_timing(self);
    burst_begin(self);
    exit_rank(layout_call_main(program_main, argc, argv, environ));
}

static void stop_for_rank(struct process *process, int status)
{
    uintptr_t site = 0;

    if (process) {
        process->in_program = false;
        site = backtrace_call_site(process);
    }
    if (site)
        say("  rank %d: called from %s", process->index, source_describe(site));
    orrery_debug_failure();
    stop(status);
}

static int job_status(void)
{
    return processes_outcome.status ? processes_outcome.status : world_exit_status();
}

static void report_failed_rank(void)
{
    if (processes_outcome.first_to_fail)
        complain("rank %d exited with status %d", processes_outcome.first_to_fail->index,
                 processes_outcome.status);
}

static void stop_survivors(struct event *event)
{
    (void)event;
    if (engine_next_date() == INFINITY && !preemption_has_stopped_ranks())
        return;
    report_failed_rank();
    say("  the ranks that went on running after rank %d left MPI are stopped", deserter->index);
    stop(job_status());
}

/* The others may poll for ever for a rank that has left without MPI_Finalize. */
static void watch_exit(struct process *self, int status)
{
    static struct event end_of_grace;

    OBSERVE(rank_ended((struct rank *)self));
    mpi_on_exit(self, status);
    enum rank_phase phase = ((struct rank *)self)->phase;
    if (!deserter && phase != AFTER_FINALIZE && (status != 0 || phase == AFTER_INIT)) {
        deserter = self;
        processes_are_failing = true;
        event_schedule(&end_of_grace, self->thread.clock + GRACE_PERIOD, stop_survivors);
    }
}

static double latest_clock(void)
{
    double latest = 0;

    for (size_t i = 0; i < process_count(); i++)
        latest = fmax(latest, process_at(i)->thread.clock);
    return latest;
}

static void show_progress(void)
{
    static double next_due = SECONDS_BEFORE_PROGRESS;
    double elapsed = stopwatch_wall_time() - started_at;

    if (elapsed < next_due)
        return;
    next_due = elapsed + SECONDS_BETWEEN_PROGRESS;
    say_in_passing("orrery: %.6g s simulated in %.0f s, %zu of %zu ranks finished", engine_now,
                   elapsed, processes_outcome.ended_count, process_count());
}

static _Noreturn void conclude(void)
{
    size_t stuck = process_count() - processes_outcome.ended_count;

    console_end_job();
    libc_state_set_aside();
    report_failed_rank();
    if (stuck > 0) {
        complain("deadlock at %.9g s: %zu of %zu ranks %s for what can no longer happen",
                 latest_clock(), stuck, process_count(), stuck == 1 ? "waits" : "wait");
        deadlock_report();
        orrery_debug_failure();
        stop(job_status() ? job_status() : EXIT_FAILURE);
    }
    if (job_status() == 0)
        mismatch_report_absences();
    bool was_written = tell_job_ended();
    sample_report_print(processes_outcome.last_end);
    fold_report(!settings.replay_file &&
                (settings.simulate_computation || sample_report_has_sites()));
    energy_report(processes_outcome.last_end);
    say("orrery: predicted time %.9g s on %zu rank%s, simulated in %.3f s of real time",
        processes_outcome.last_end, process_count(), process_count() == 1 ? "" : "s",
        stopwatch_wall_time() - started_at);
    result_deliver(processes_outcome.last_end, process_count());
    exit_job(job_status() || was_written ? job_status() : EXIT_FAILURE);
}

/* An allocator whose own variables were swapped would give the same memory to several ranks. */
static void check_allocator(void)
{
    if (placement.rank_count == 1 || !settings.privatize || !objects_program_exports("malloc"))
        return;
    if (objects_program_exports("__sanitizer_start_switch_fiber"))
        die("the program holds a sanitizer's runtime, which ranks must share. Link it as a shared "
            "library: -shared-libsan with Clang, and no -static-libasan with GCC");
    warn(
        "the program defines malloc() itself. Unless that only wraps the C library's, move it to a "
        "library in LD_PRELOAD, as all ranks share one heap");
}

/*
 * glibc gives free memory back past a threshold that suits one process. Together, ranks pass it at
 * every step, and the page faults that follow would be measured as their computation. Very large
 * jobs, and those that measure nothing, keep the defaults, under which untouched blocks cost less.
 */
static void keep_freed_memory(void)
{
    enum {
        LARGEST_JOB = 4096,
        LARGEST_HEAP_BLOCK = 32 << 20, /* the most that glibc would choose by itself */
        KEPT_BYTES = 512 << 20
    };

    if (settings.simulate_computation && placement.rank_count > 1 &&
        placement.rank_count <= LARGEST_JOB) {
        mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
        mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    }
}

/* Each rank may open files of its own, and all of them count against one process's limit. */
static void allow_most_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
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

void job_run(main_function *main, int argc, char **argv)
{
    started_at = stopwatch_wall_time();
    program_main = main;
    process_program = run_program;
    job_on_fatal = stop_for_rank;
    mismatches_watch_messages();
    mismatches_watch_collectives();
    failure_name_ranks = host_name_ranks;

    result_start();
    if (settings.replay_file) {
        replay_prepare();
        program_main = replay_main;
    }
    placement = placement_from_settings();
    stacks_start();
    if (!settings.privatize)
        segments_share();
    check_allocator();
    keep_freed_memory();
    allow_most_descriptors();
    /* LLVM's OpenMP would look for the simulated host's cores in /proc/cpuinfo, and abort. */
    setenv("KMP_TOPOLOGY_METHOD", "flat", true);
    crashes_watch();
    interruptions_watch();
    memory_watch_start(placement.rank_count);
    clocks_start();
    exits_start();
    stopwatch_calibrate();
    start_models();
    world_start(&placement, argc, argv);
    mpi_on_exit = process_on_exit;
    process_on_exit = watch_exit;
    if (settings.analyze)
        leftovers_watch();
    explain_start(argc, argv);
    recorder_start(placement.rank_count);

    preemption_start();
    stalls_watch();
    layout_start();
    engine_run(isatty(STDERR_FILENO) ? show_progress : NULL);
    conclude();
}
