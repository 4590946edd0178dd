#include "mpi/coll/schedule.h"

#include "base/memory.h"
#include "model/node/node.h"
#include "mpi/coll/on_core.h"
#include "mpi/coll/steps.h"
#include "mpi/core/observers.h"
#include "mpi/core/wait.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

void plan_phase(struct schedule *schedule, round_function *make_round, const struct task *task)
{
    struct phase *phase = pool_take(sizeof *phase);

    *phase = (struct phase){.make_round = make_round, .task = *task};
    *schedule->phases_end = phase;
    schedule->phases_end = &phase->next;
}

static void complete(struct schedule *schedule)
{
    if (UNLIKELY(schedule->core))
        schedule->core->collective_bytes -= (double)schedule->buffer_bytes;
    if (UNLIKELY(schedule->failure))
        request_fail(&schedule->request, schedule->failure);
    else
        request_complete(&schedule->request);
}

static void on_completion_due(struct event *event)
{
    complete(CONTAINER_OF(event, struct schedule, completion));
}

static void advance(struct waiter *waiter)
{
    struct schedule *schedule = CONTAINER_OF(waiter, struct schedule, waiter);

    /* Events of this very date may have yet to post our messages, which none may overtake. */
    if (UNLIKELY(schedule->last_deferred == waiter->clock) && waiter->clock == engine_now)
        waiter->clock = nextafter(fmax(engine_now, FLT_MIN), INFINITY); /* from 0 it underflows */
    while (schedule->phase) {
        if (schedule->steps.first)
            round_end(schedule);
        if (UNLIKELY(schedule->traffic_bytes) && schedule_await_traffic(schedule))
            return;
        if (!schedule->phase->make_round(schedule, &schedule->phase->task, schedule->round++)) {
            schedule->phase = schedule->phase->next;
            schedule->round = 0;
        }
        for (struct step *step = schedule->steps.first; step; step = step->next)
            waiter_add(waiter, &step->request);
        if (UNLIKELY(schedule->traffic_bytes))
            schedule_await_traffic(schedule);
        if (waiter->pending > 0)
            return;
    }
    if (schedule->is_blocking || waiter->clock <= engine_now)
        complete(schedule);
    else
        event_schedule(&schedule->completion, waiter->clock, on_completion_due);
}

static void advance_on_core(struct waiter *waiter)
{
    if (!schedule_await_attention(CONTAINER_OF(waiter, struct schedule, waiter)))
        advance(waiter);
}

static int start(struct request *request)
{
    struct schedule *schedule = schedule_of(request);
    struct thread *thread = &request->owner->process.thread;

    schedule->waiter = (struct waiter){.clock = thread->clock, .wake = advance};
    if (UNLIKELY(schedule->core)) {
        schedule->waiter.wake = advance_on_core;
        schedule->core->collective_bytes += (double)schedule->buffer_bytes;
    }
    schedule->phase = schedule->failure ? NULL : schedule->phases;
    schedule->round = 0;
    schedule->last_deferred = -1;
    schedule->was_truncated = false;
    if (schedule->charges_work && !schedule->is_blocking)
        schedule->started = workload_mark(request->owner);
    advance(&schedule->waiter);
    thread->clock = schedule->waiter.clock;
    return MPI_SUCCESS;
}

static void settle_work(struct schedule *schedule)
{
    if (schedule->is_blocking)
        work_record(schedule->request.owner, schedule->work);
    else
        workload_settle(schedule->request.owner, schedule->started, schedule->work);
    schedule->work = (struct work){0};
}

static int report(struct request *request, MPI_Status *status)
{
    struct schedule *schedule = schedule_of(request);

    (void)status;
    if (schedule->work.seconds > 0)
        settle_work(schedule);
    if (!schedule->was_truncated)
        return MPI_SUCCESS;
    return FAIL(request->owner, MPI_ERR_TRUNCATE,
                "more data was sent than this rank's count and datatype can hold");
}

static void describe(const struct request *request, struct wait_report *wait)
{
    const struct step *step = schedule_of(request)->steps.first;

    while (step && step->request.state != REQUEST_PENDING)
        step = step->next;
    if (!step)
        return;
    if (step->kind == STEP_PAUSE) {
        snprintf(wait->detail, sizeof wait->detail, "waiting for other ranks in a collective");
        return;
    }
    wait->has_peer = true;
    wait->peer = step->peer_process;
    snprintf(wait->detail, sizeof wait->detail, "%s in a collective",
             step->kind == STEP_SEND ? "sending" : "receiving");
}

static void destroy(struct request *request)
{
    struct schedule *schedule = schedule_of(request);

    while (schedule->phases) {
        struct phase *phase = schedule->phases;
        schedule->phases = phase->next;
        pool_give(phase, sizeof *phase);
    }
    LIST_EACH_SAFE (node, &schedule->parts)
        destroy(&CONTAINER_OF(node, struct schedule, in_list)->request);
    if (schedule->in_list.next)
        list_remove(&schedule->in_list);
    if (schedule->seat)
        *schedule->seat = NULL;
    possessions_give_up(schedule->possessions);
    if (schedule->op)
        op_release(schedule->op);
    comm_release(schedule->comm);
    pool_give(schedule, sizeof *schedule);
}

const struct request_kind schedule_kind = {
    .start = start,
    .cancel = request_refuse_cancel,
    .report = report,
    .describe = describe,
    .destroy = destroy,
    .failure = "the ranks disagree on this collective's operation, root, counts or reduction",
};

struct schedule *schedule_create(struct rank *self, struct comm *comm, struct op *op)
{
    struct schedule *schedule = pool_take(sizeof *schedule);

    *schedule = (struct schedule){
        .comm = comm_hold(comm),
        .op = op ? op_hold(op) : NULL,
        .context = comm->context,
        .tag = (int)(comm->collectives_begun++ & LARGEST_TAG),
        .steps.end = &schedule->steps.first,
        .ahead.end = &schedule->ahead.first,
        .phases_end = &schedule->phases,
        .core = nodes_are_modelled ? core_at(self->process.index) : NULL,
    };
    list_init(&schedule->parts);
    request_init(&schedule->request, &schedule_kind, self, &comm->scope);
    return schedule;
}

int schedule_run(struct schedule *schedule)
{
    struct thread *thread = &schedule->request.owner->process.thread;

    schedule->is_blocking = true;
    start(&schedule->request);
    request_await(&schedule->request);
    if (thread->clock < schedule->waiter.clock)
        thread->clock = schedule->waiter.clock;

    OBSERVE(request_seen(&schedule->request));
    int error = request_outcome(&schedule->request, MPI_STATUS_IGNORE);
    destroy(&schedule->request);
    return error;
}

struct schedule *schedule_open_part(struct schedule *whole)
{
    struct schedule *part = schedule_create(whole->request.owner, whole->comm, whole->op);

    whole->comm->collectives_begun--;
    part->tag = whole->tag;
    part->charges_work = whole->charges_work;
    list_append(&whole->parts, &part->in_list);
    return part;
}

void schedule_close_part(struct schedule *whole, struct schedule *part)
{
    whole->was_truncated |= part->was_truncated;
    whole->work = work_sum(whole->work, part->work);
    destroy(&part->request);
}
