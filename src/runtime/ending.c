#include "runtime/ending.h"

#include "allocations/folded_sites.h"
#include "base/leak_roots.h"
#include "base/message.h"
#include "check/collectives.h"
#include "check/deadlock.h"
#include "check/mismatch.h"
#include "check/strict/strict.h"
#include "compute/folding/fold.h"
#include "compute/functions/sampled.h"
#include "compute/intercept/intercept.h"
#include "compute/sampling/report.h"
#include "compute/traffic/unseen.h"
#include "debug/backtrace.h"
#include "debug/debugger.h"
#include "debug/source.h"
#include "libc/life/exit.h"
#include "model/host/energy.h"
#include "mpi/core/observers.h"
#include "mpi/core/rank.h"
#include "mpi/init/world.h"
#include "process/console.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/programs/probe.h"
#include "process/threads/lives.h"
#include "runtime/parallel.h"
#include "runtime/preemption.h"
#include "runtime/progress.h"
#include "runtime/result.h"
#include "runtime/saving.h"
#include "settings/settings.h"
#include "steps/steps.h"
#include "steps/summary.h"

#include <math.h>
#include <stdlib.h>

#define GRACE_PERIOD 10.0 /* simulated seconds */

static void (*mpi_on_exit)(struct process *self, int status);
static const struct process *deserter;

void ending_stop_for_rank(struct process *process, int status)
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

void ending_watch_exits(void)
{
    mpi_on_exit = process_on_exit;
    process_on_exit = watch_exit;
}

static void note_clock(struct process *process, void *latest)
{
    *(double *)latest = fmax(*(double *)latest, process->thread.clock);
}

static double latest_clock(void)
{
    double latest = 0;

    for (size_t i = 0; i < process_count(); i++)
        if (process_at(i)->thread.state == THREAD_ENDED)
            note_clock(process_at(i), &latest);
        else
            pthreads_each(process_at(i), note_clock, &latest);
    return latest;
}

static void predict(double seconds)
{
    if (!steps_outcome.is_cut_short)
        energy_report(processes_outcome.last_end);
    steps_print_summary();
    parallel_conclude();
    say("orrery: predicted time %.9g s on %zu rank%s, simulated in %.3f s of real time", seconds,
        process_count(), process_count() == 1 ? "" : "s", progress_elapsed());
    result_deliver(seconds, process_count(), steps_outcome.is_cut_short);
}

static _Noreturn void finish(double seconds)
{
    if (!intercept_conclude())
        stop(job_status() ? job_status() : EXIT_FAILURE);
    bool has_succeeded = tell_job_ended();
    if (job_status() == 0)
        has_succeeded &= saving_write();
    sample_report_print(processes_outcome.last_end);
    sampled_print_notes();
    folded_sites_conclude();
    fold_report(!settings.replay_file &&
                (settings.simulate_computation || sample_report_has_sites()));
    unseen_traffic_report();
    if (settings.check)
        has_succeeded &= strict_conclude();
    else
        predict(seconds);

    int status = job_status() || has_succeeded ? job_status() : EXIT_FAILURE;
    int scripts_status = probes_release(status);
    exit_job(status ? status : scripts_status);
}

_Noreturn void ending_conclude(void)
{
    size_t stuck = process_count() - processes_outcome.ended_count;

    console_end_job();
    libc_state_set_aside();
    report_failed_rank();
    if (stuck > 0) {
        complain("deadlock at %.9g s: %zu of %zu ranks %s for what can no longer happen",
                 latest_clock(), stuck, process_count(), stuck == 1 ? "waits" : "wait");
        (settings.check ? strict_report_deadlock : deadlock_report)();
        orrery_debug_failure();
        stop(job_status() ? job_status() : EXIT_FAILURE);
    }
    if (job_status() == 0)
        mismatch_report_absences();
    finish(processes_outcome.last_end);
}

void ending_cut_short(void)
{
    for (size_t i = 0; i < process_count(); i++) {
        struct process *process = process_at(i);
        const struct stack *stack = &process->thread.context.stack;

        if (process->thread.state == THREAD_ENDED)
            continue;
        process->thread.clock = fmax(process->thread.clock, engine_now);
        threads_tell_ends(process);
        OBSERVE(rank_ended((struct rank *)process));
        console_end_process(process);
        leak_roots_note(stack->bottom, stack->size);
    }
    processes_outcome.last_end = latest_clock();
    console_end_job();
    libc_state_set_aside();
    report_failed_rank();
    finish(steps_outcome.predicted_seconds);
}
