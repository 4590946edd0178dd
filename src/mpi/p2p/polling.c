#include "mpi/p2p/polling.h"

#include "compute/polling/look.h"
#include "model/node/attention.h"
#include "mpi/core/observers.h"
#include "mpi/core/request.h"
#include "settings/settings.h"

static void charge(struct process *process, enum poll_kind kind, long failures)
{
    double seconds =
        kind == POLL_IPROBE ? settings.iprobe_time * settings.iprobe_cpu_usage : settings.test_time;

    if (settings.grow_injected_times)
        seconds *= (double)(failures + 1);
    seconds = look_begin(process, seconds);
    if (kind != POLL_IPROBE && settings.tests_sleep)
        process->thread.clock += seconds;
    else
        cpu_execute(process->cpu, &process->thread, seconds * process->cpu->spec->speed);
}

static void disturb(void *process)
{
    look_disturb(process);
}

void poll_make_progress(struct process *process)
{
    struct core *core = core_at(process->index);

    core_note_poller(core, disturb, process);
    core_attend(core, process->thread.clock);
    core_leave(core, &process->thread);
    /* The test that makes a copy also finds it complete. */
    if (core->copies_arrive_at > process->thread.clock) {
        process->thread.clock = core->copies_arrive_at;
        thread_catch_up(&process->thread);
    }
}

static bool look(struct rank *self, enum poll_kind kind, enum look_kind look_kind,
                 poll_function *finds, void *subject)
{
    struct process *process = &self->process;
    long *failures = (long *)rank_part(self, PART_POLLING, POLL_KINDS * sizeof *failures) + kind;
    double start = process->thread.clock;

    charge(process, kind, *failures);
    OBSERVE(polled(self, kind, *failures, process->thread.clock - start));
    if (!finds || !look_may_lead(process) || finds(subject))
        thread_catch_up(&process->thread);
    if (UNLIKELY(nodes_are_modelled))
        poll_make_progress(process);

    bool has_found = !finds || finds(subject);
    if (!has_found) {
        /* These keys make one turn of a loop unlike the next, or put several looks in a call. */
        bool is_irregular = settings.grow_injected_times || settings.tests_sleep;
        double skipped = look_linger(process, is_irregular ? LOOK_UNSKIPPABLE : look_kind);
        if (skipped > 0) {
            OBSERVE(polled(self, kind, *failures + 1, skipped));
            has_found = finds(subject);
        }
    }
    *failures = has_found ? 0 : *failures + 1;
    OBSERVE(looked(self, has_found));
    look_end(process, has_found);
    return has_found;
}

bool poll_is_complete(void *request)
{
    return ((struct request *)request)->state == REQUEST_COMPLETE;
}

bool poll_look(struct rank *self, enum poll_kind kind, poll_function *finds, void *subject)
{
    return look(self, kind, LOOK_TOLD, finds, subject);
}

bool poll_look_untold(struct rank *self, poll_function *finds, void *subject)
{
    return look(self, POLL_TEST, LOOK_UNTOLD, finds, subject);
}
