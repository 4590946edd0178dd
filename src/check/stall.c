#include "check/stall.h"

#include "base/memory.h"
#include "base/message.h"
#include "check/deadlock.h"
#include "compute/burst.h"
#include "compute/polling/look.h"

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

static void begin_calm(void)
{
    calm.news = poll_news;
    calm.date = engine_now;
    calm.last_due = engine_last_date();
    calm.count = process_count();
    calm.was_reported = false;
    calm.ranks = reallocate(calm.ranks, calm.count, sizeof *calm.ranks);
    for (size_t i = 0; i < calm.count; i++)
        calm.ranks[i] =
            (struct mark){look_record(process_at(i)).vain_polls, process_at(i)->flops_done};
}

static bool is_blocked(const struct process *process)
{
    const struct thread *thread = &process->thread;

    return thread->state == THREAD_SUSPENDED && !thread->alarm.instant &&
           thread->clock <= calm.last_due;
}

static bool only_polls(const struct process *process, const struct mark *mark)
{
    struct poll_record record = look_record(process);
    double polls = (double)(record.vain_polls - mark->vain_polls);
    double work = (process->flops_done - mark->flops) / burst_reference_speed();
    double absence = process->thread.clock - record.latest_end;

    if (polls < POLLS_OF_A_LOOP || absence > (engine_now - calm.date) / POLLS_OF_A_LOOP)
        return false;
    return record.naps || (!record.works && work < polls * LEAST_WORK);
}

static bool is_stalled(void)
{
    if (engine_now < calm.last_due)
        return false;
    for (size_t i = 0; i < calm.count; i++) {
        const struct process *process = process_at(i);
        if (process->thread.state != THREAD_ENDED && !is_blocked(process) &&
            !only_polls(process, &calm.ranks[i]))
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

void stalls_watch(void)
{
    look_call_after(patience * MAX(LEAST_POLLS, POLLS_PER_RANK * process_count()), plan_check);
}
