#include "process/threads/turns.h"

#include "process/libc_state.h"
#include "process/life.h"
#include "process/signals.h"
#include "settings/settings.h"

enum {
    /* Threads that keep each other busy must still let other processes run, and perhaps abort. */
    MOST_LEADS = 4096
};

static void on_turn(struct event *turn);

/* One event stands for the whole line. */
static void plan_turn(struct roster *roster)
{
    event_cancel(&roster->turn);
    if (roster->line.count > 0 && !roster->is_ending)
        event_schedule(&roster->turn, heap_least_key(&roster->line), on_turn);
}

static bool is_dormant(const struct thread_wait *wait)
{
    return wait->until == INFINITY && !wait->is_watched;
}

static void close_wait(struct thread_wait *wait, enum wait_end end)
{
    wait->end = end;
    wait->thread->wait = NULL;
    wait->thread->roster->dormant_count -= is_dormant(wait);
    if (wait->address)
        list_remove(&wait->in_waits);
}

static void call_first(struct roster *roster)
{
    double date = heap_least_key(&roster->line);
    struct program_thread *first =
        CONTAINER_OF(heap_pop(&roster->line), struct program_thread, in_line);

    if (first->wait)
        close_wait(first->wait, WAIT_TIMED_OUT);
    first->called_at = date;
    first->is_aside = false;
    roster->aside_count--;
    thread_resume(thread_in_engine(first));
}

static void on_turn(struct event *turn)
{
    struct roster *roster = CONTAINER_OF(turn, struct roster, turn);

    if (!roster->is_ending)
        call_first(roster);
    plan_turn(roster);
}

static bool may_lead(struct roster *roster)
{
    return !processes_share_memory && !process_has_alarm(roster->process) && !roster->is_ending &&
           ++roster->leads % MOST_LEADS != 0;
}

void turns_pass_on(struct roster *roster)
{
    if (roster->aside_count == roster->count && roster->line.count > 0 && may_lead(roster))
        call_first(roster);
    plan_turn(roster);
}

static void stand_aside(struct process *self, struct program_thread *thread, double until)
{
    struct roster *roster = thread->roster;

    thread->is_aside = true;
    roster->aside_count++;
    if (until < INFINITY)
        heap_set(&roster->line, &thread->in_line, until);
    turns_pass_on(roster);
    for (unsigned caught = signals_caught(); thread->is_aside;) {
        thread_suspend(&self->thread);
        if (thread->wait && signals_caught() != caught)
            turns_disturb(thread);
    }
    self->thread.clock = fmax(self->thread.clock, thread->called_at);
}

static bool is_first(struct process *self, struct roster *roster)
{
    double clock = self->thread.clock;

    if (clock > heap_least_key(&roster->line))
        return false;
    if (clock <= engine_now || (roster->aside_count + 1 == roster->count && may_lead(roster)))
        return true;
    if (clock >= engine_next_date())
        return false;
    thread_catch_up(&self->thread);
    return true;
}

void turns_take(struct process *self)
{
    struct roster *roster = roster_of(self);

    if (!is_first(self, roster))
        stand_aside(self, thread_with_name(self), self->thread.clock);
    while (UNLIKELY(roster->is_ending))
        thread_suspend(&self->thread);
}

void turns_count_as_work(struct process *self, double seconds)
{
    struct program_thread *thread = thread_with_name(self);
    double flops = seconds * self->cpu->spec->speed;

    self->flops_done += flops;
    thread->waited_flops += flops;
}

void turns_pay_debt(struct process *self)
{
    struct program_thread *thread = thread_with_name(self);

    self->thread.clock += thread->debt;
    self->flops_done += thread->debt * self->cpu->spec->speed;
    thread->debt = 0;
}

static void account(struct process *self, const struct thread_wait *wait)
{
    double seconds = self->thread.clock - wait->since;
    bool is_work = wait->is_work && thread_is_main(wait->thread);

    if (is_work)
        turns_count_as_work(self, seconds);
    else
        self->seconds_slept += seconds;
    /* It acts at once and pays later, or a waker that takes its lock again would always win. */
    if (wait->end == WAIT_WOKEN && !wait->is_prompt)
        wait->thread->debt += settings.wake_time;
    if (seconds > 0 || wait->end == WAIT_WOKEN)
        pthreads_listener->waited(self, wait->stuck.call, wait->since, is_work);
}

enum wait_end turns_wait(struct process *self, struct thread_wait *wait)
{
    struct program_thread *thread = thread_with_name(self);
    struct roster *roster = thread->roster;

    wait->end = WAIT_PENDING;
    wait->thread = thread;
    wait->since = self->thread.clock;
    thread->wait = wait;
    roster->dormant_count += is_dormant(wait);
    if (wait->address)
        list_append(&roster->waits, &wait->in_waits);
    self->libc->stuck = &wait->stuck;
    stand_aside(self, thread, fmax(wait->until, wait->since));
    self->libc->stuck = NULL;
    account(self, wait);
    return wait->end;
}

void turns_end_wait(struct thread_wait *wait, enum wait_end end)
{
    struct program_thread *thread = wait->thread;
    struct roster *roster = thread->roster;
    struct process *process = roster->process;
    bool has_waker = thread_running == &process->thread;
    double date = has_waker ? process->thread.clock : engine_now;

    close_wait(wait, end);
    heap_set(&roster->line, &thread->in_line, fmax(fmin(date, wait->until), wait->since));
    plan_turn(roster);
    if (has_waker)
        pthreads_listener->wakes(process, thread->part);
}

int turns_wake(struct process *process, const void *address, int most)
{
    int count = 0;

    LIST_EACH_SAFE (node, &roster_of(process)->waits) {
        struct thread_wait *wait = CONTAINER_OF(node, struct thread_wait, in_waits);

        if (count == most)
            break;
        if (wait->address == address) {
            turns_end_wait(wait, WAIT_WOKEN);
            count++;
        }
    }
    return count;
}

int turns_count_waits(const struct process *process, const void *address)
{
    int count = 0;

    LIST_EACH (node, &roster_of(process)->waits)
        count += CONTAINER_OF(node, struct thread_wait, in_waits)->address == address;
    return count;
}

void turns_disturb(struct program_thread *thread)
{
    if (thread->wait && !thread->wait->is_deaf)
        turns_end_wait(thread->wait, WAIT_DISTURBED);
    else if (!thread->is_aside)
        thread_resume(thread_in_engine(thread));
}
