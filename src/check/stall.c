#include "check/stall.h"

#include "base/memory.h"
#include "base/message.h"
#include "check/deadlock.h"
#include "compute/burst.h"
#include "compute/polling/look.h"
#include "process/threads/watchers.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Between two checks, each of which visits every rank. */
    LEAST_POLLS = 1 << 21,
    POLLS_PER_RANK = 64,
    POLLS_OF_A_LOOP = 8,
};

/* Seconds of this machine for each poll, from which a loop is taken to be working. */
static const double LEAST_WORK = 1e-6;

/* Of all a process's threads. */
struct mark {
    uint64_t vain_polls;
    double flops;
};

/* The job at the first check since the latest news. */
static struct {
    uint64_t news;
    double date, last_due;
    struct mark *ranks;
    size_t count;
    bool was_reported;
} calm;

/* Each report makes the next one need a stall twice as long. */
static uint64_t patience = 1;

static void add_to_mark(struct process *process, void *context)
{
    struct mark *mark = context;

    mark->vain_polls += look_record(process).vain_polls;
    mark->flops += process->flops_done;
}

static struct mark mark_of(struct process *process)
{
    struct mark mark = {0};

    pthreads_each(process, add_to_mark, &mark);
    return mark;
}

static void begin_calm(void)
{
    calm.news = poll_news;
    calm.date = engine_now;
    calm.last_due = engine_last_date();
    calm.count = process_count();
    calm.was_reported = false;
    calm.ranks = reallocate(calm.ranks, calm.count, sizeof *calm.ranks);
    for (size_t i = 0; i < calm.count; i++)
        calm.ranks[i] = mark_of(process_at(i));
}

static bool is_blocked(struct process *process)
{
    const struct thread *thread = thread_itself(&process->thread);

    if (process->has_threads && heap_holds(&thread_with_name(process)->in_line))
        return false;
    return thread->state == THREAD_SUSPENDED && !thread->alarm.instant &&
           process->thread.clock <= calm.last_due;
}

/* What a process has done during the calm. */
struct doings {
    double polls, work;
    bool is_stalled;
};

static bool only_polls(const struct process *process, const struct doings *doings)
{
    struct poll_record record = look_record(process);
    double absence = process->thread.clock - record.latest_end;

    if (doings->polls < POLLS_OF_A_LOOP || absence > (engine_now - calm.date) / POLLS_OF_A_LOOP)
        return false;
    return record.naps || (!record.works && doings->work < doings->polls * LEAST_WORK);
}

static void judge_thread(struct process *process, void *context)
{
    struct doings *doings = context;

    doings->is_stalled &= is_blocked(process) || only_polls(process, doings);
}

static bool is_stalled(void)
{
    if (engine_now < calm.last_due)
        return false;
    for (size_t i = 0; i < calm.count; i++) {
        struct process *process = process_at(i);
        struct mark now = mark_of(process);
        struct doings doings = {(double)now.vain_polls - (double)calm.ranks[i].vain_polls,
                                (now.flops - calm.ranks[i].flops) / burst_reference_speed(), true};

        if (process->thread.state != THREAD_ENDED)
            pthreads_each(process, judge_thread, &doings);
        if (!doings.is_stalled)
            return false;
    }
    return true;
}

static void check(struct event *event)
{
    (void)event;
    if (poll_news != calm.news || process_count() != calm.count) {
        begin_calm();
    } else if (!calm.was_reported && is_stalled()) {
        warn("likely deadlock: since %.9g s, ranks have only polled or waited, and nothing is on "
             "its way. The job goes on, in case a loop gives up",
             calm.date);
        deadlock_report();
        calm.was_reported = true;
        patience *= 2;
    }
    stalls_watch();
}

/* Ranks' stacks can be read only from the engine's. */
static void plan_check(void)
{
    static struct event event;

    event_schedule(&event, engine_now, check);
}

static void report_wait_for_outside(void)
{
    warn("likely deadlock: at %.9g s, all threads wait, and only another program could end that. "
         "The job goes on, in case one does",
         engine_now);
    deadlock_report();
}

void stalls_watch(void)
{
    watchers_on_stall = report_wait_for_outside;
    look_call_after(patience * MAX(LEAST_POLLS, POLLS_PER_RANK * process_count()), plan_check);
}
