/* Ending a collective on which its ranks disagree. */
#include "mpi/coll/steps.h"
#include "process/threads/pthreads.h"

#include <math.h>

static struct list enlisted = {&enlisted, &enlisted};

void schedule_enlist(struct schedule *schedule)
{
    list_append(&enlisted, &schedule->in_list);
}

static bool last_round(struct schedule *schedule, const struct task *task, int round)
{
    (void)task;
    round_await_all(schedule);
    return round == 0;
}

static void cancel_steps(const struct step_list *list)
{
    for (struct step *step = list->first; step; step = step->next) {
        if (step->kind == STEP_SEND)
            send_cancel(&step->send);
        else if (step->kind != STEP_PAUSE)
            receive_cancel(&step->receive);
    }
}

/* Messages that are matched already run their course. */
static void on_failure_due(struct event *event)
{
    static struct phase last_phase = {.make_round = last_round};
    struct schedule *schedule = CONTAINER_OF(event, struct schedule, completion);

    schedule_resume(schedule);
    cancel_steps(&schedule->steps);
    cancel_steps(&schedule->ahead);
    schedule->phase = &last_phase;
    schedule->round = 0;
    schedule->waiter.clock = fmax(schedule->waiter.clock, engine_now);
    if (--schedule->waiter.pending == 0)
        schedule->waiter.wake(&schedule->waiter);
}

static void fail(struct schedule *schedule, int error, double date)
{
    schedule->failure = error;
    LIST_EACH (node, &schedule->parts)
        fail(CONTAINER_OF(node, struct schedule, in_list), error, date);
    if (schedule->waiter.pending == 0)
        return;
    /* It begins no other round, and all that it has posted is in the queues by its clock. */
    schedule->waiter.pending++;
    event_schedule(&schedule->completion, fmax(schedule->waiter.clock, date), on_failure_due);
}

static void fail_if_same_call(struct schedule *other, const struct schedule *own, int error)
{
    if (other->context == own->context && other->tag == own->tag && !other->failure)
        fail(other, error, own->request.owner->process.thread.clock);
}

struct failure {
    const struct schedule *own;
    int error;
};

static void fail_if_blocked(struct process *process, void *context)
{
    const struct failure *failure = context;
    const struct rank_thread *member = ((struct rank *)process)->caller;
    const struct request *awaited = member->awaited_count == 1 ? member->awaited[0] : NULL;

    if (awaited && awaited->kind == &schedule_kind)
        fail_if_same_call(schedule_of(awaited), failure->own, failure->error);
}

static void fail_blocked(const struct group *group, const struct schedule *own, int error)
{
    for (int i = 0; i < group->size; i++)
        pthreads_each(process_at(group_process(group, i)), fail_if_blocked,
                      &(struct failure){own, error});
}

void schedules_fail(const struct schedule *schedule, int error)
{
    fail_blocked(schedule->comm->group, schedule, error);
    if (schedule->comm->is_inter)
        fail_blocked(schedule->comm->peers, schedule, error);
    LIST_EACH (node, &enlisted)
        fail_if_same_call(CONTAINER_OF(node, struct schedule, in_list), schedule, error);
}
