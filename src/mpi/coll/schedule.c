#include "mpi/coll/schedule.h"

#include "base/memory.h"
#include "mpi/core/observers.h"
#include "mpi/p2p/transfer.h"

#include <math.h>
#include <stdio.h>

struct phase {
    struct phase *next;
    round_function *make_round;
    struct task task;
};

/* Memory, which follows this header, or a hold on a type or a table. */
struct possession {
    struct possession *next;
    size_t size;
    struct datatype *type;
    struct block_table *table;
    max_align_t memory[];
};

enum step_kind {
    STEP_SEND,
    STEP_RECEIVE,
    STEP_OPERAND
};

struct step {
    struct step *next;
    enum step_kind kind;
    int peer_process;
    union {
        struct request request;
        struct send send;
        struct {
            struct receive receive;
            /* Only in STEP_OPERAND: */
            struct buffer sum;
            enum operand_side side;
            struct possession *room;
        };
    };
};

static struct list enlisted = {&enlisted, &enlisted};

static size_t step_size(enum step_kind kind)
{
    if (kind == STEP_SEND)
        return offsetof(struct step, send) + sizeof(struct send);
    return kind == STEP_RECEIVE ? offsetof(struct step, sum) : sizeof(struct step);
}

static void *possess(struct possession **list, size_t size)
{
    struct possession *possession = pool_take(sizeof *possession + size);

    *possession = (struct possession){.next = *list, .size = sizeof *possession + size};
    *list = possession;
    return possession->memory;
}

static void give_up(struct possession *list)
{
    while (list) {
        struct possession *possession = list;
        list = possession->next;
        if (possession->type)
            datatype_release(possession->type);
        if (possession->table)
            block_table_release(possession->table);
        pool_give(possession, possession->size);
    }
}

/* Room for `count` elements laid out as the type says, since operations expect that. */
static struct buffer possess_like(struct possession **list, const struct buffer *like,
                                  struct datatype *type, MPI_Count count)
{
    MPI_Count reach = count > 0 ? (count - 1) * type->extent : 0;
    MPI_Count low = type->true_lb + (reach < 0 ? reach : 0);
    /* An operation written in C assigns whole structures, padding and all. */
    MPI_Count last = type->true_extent > type->extent ? type->true_extent : type->extent;
    MPI_Count misalignment = low & (MPI_Count)(sizeof(max_align_t) - 1);
    size_t size = (reach < 0 ? -reach : reach) + last + misalignment;
    bool is_folded = UNLIKELY(folds_exist) && buffer_is_folded(like);
    char *room = is_folded ? buffer_folded_room(size) : possess(list, size);

    return (struct buffer){(char *)((uintptr_t)room + misalignment - low), count, type};
}

void *plan_memory(struct schedule *schedule, size_t size)
{
    return possess(&schedule->possessions, size);
}

void plan_hold_type(struct schedule *schedule, struct datatype *type)
{
    if (type->is_predefined)
        return;
    plan_memory(schedule, 0);
    schedule->possessions->type = datatype_hold(type);
}

void plan_take_table(struct schedule *schedule, struct block_table *table)
{
    plan_memory(schedule, 0);
    schedule->possessions->table = table;
}

struct buffer plan_scratch(struct schedule *schedule, const struct buffer *like, MPI_Count count)
{
    return possess_like(&schedule->possessions, like, like->type, count);
}

struct blocks plan_packed(struct schedule *schedule, const struct blocks *like, int count,
                          int rotation)
{
    struct datatype *byte = datatype_of(MPI_BYTE);

    if (!like->list) {
        MPI_Count size = buffer_bytes(&like->each);
        return blocks_cut_from(
            possess_like(&schedule->possessions, &like->each, byte, count * size), size);
    }

    struct blocks packed = {0};
    struct buffer largest = like->each;
    for (int i = 0; i < count; i++) {
        struct buffer block = block_at(like, count, i);
        packed.total += buffer_bytes(&block);
        largest = buffer_bytes(&block) > buffer_bytes(&largest) ? block : largest;
    }
    packed.each = possess_like(&schedule->possessions, &largest, byte, packed.total);
    packed.list = plan_packed_list(schedule, like->list, packed.each, rotation);
    return packed;
}

void plan_phase(struct schedule *schedule, round_function *make_round, const struct task *task)
{
    struct phase *phase = pool_take(sizeof *phase);

    *phase = (struct phase){.make_round = make_round, .task = *task};
    *schedule->phases_end = phase;
    schedule->phases_end = &phase->next;
}

static bool is_same_buffer(const struct buffer *a, const struct buffer *b)
{
    return a->address == b->address && a->type == b->type;
}

static void spend(struct schedule *schedule, struct work work)
{
    schedule->waiter.clock += work.seconds;
    schedule->work = work_sum(schedule->work, work);
}

void round_copy(struct schedule *schedule, struct buffer to, struct buffer from)
{
    struct rank *owner = schedule->request.owner;
    MPI_Count bytes = buffer_bytes(&from);

    if (bytes > buffer_bytes(&to)) {
        schedule->was_truncated = true;
        bytes = buffer_bytes(&to);
    }
    if (is_same_buffer(&to, &from))
        return;
    if (schedule->charges_work)
        spend(schedule, work_copy(owner, &to, &from, bytes));
    else
        buffer_copy(owner, &to, owner, &from, bytes);
}

static bool copy_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0)
        round_copy(schedule, task->recv.each, task->send.each);
    return round == 0;
}

void plan_copy(struct schedule *schedule, struct buffer to, struct buffer from)
{
    if (!is_same_buffer(&to, &from))
        plan_phase(schedule, copy_round, &(struct task){.send.each = from, .recv.each = to});
}

/* `task->root` is whether work is charged from here on. */
static bool pricing_round(struct schedule *schedule, const struct task *task, int round)
{
    (void)round;
    schedule->charges_work = task->root;
    return false;
}

void plan_for_free(struct schedule *schedule, const struct task *task,
                   void (*plan)(struct schedule *schedule, const struct task *task))
{
    if (!schedule->charges_work) {
        plan(schedule, task);
        return;
    }
    plan_phase(schedule, pricing_round, &(struct task){.root = false});
    schedule->charges_work = false;
    plan(schedule, task);
    schedule->charges_work = true;
    plan_phase(schedule, pricing_round, &(struct task){.root = true});
}

static bool rotation_round(struct schedule *schedule, const struct task *task, int round)
{
    for (int i = 0; round == 0 && i < task->team.size; i++)
        round_copy(schedule, recv_block(task, team_wrap(&task->team, i + task->root)),
                   send_block(task, i));
    return round == 0;
}

void plan_rotation(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, rotation_round, task);
}

static void apply_op(struct schedule *schedule, const void *in, const struct buffer *inout)
{
    struct rank *owner = schedule->request.owner;

    if (schedule->charges_work)
        spend(schedule, work_fold(owner, schedule->op, in, inout));
    else
        op_apply(owner, schedule->op, in, inout);
}

void round_fold(struct schedule *schedule, struct buffer sum, struct buffer operand,
                enum operand_side side)
{
    if (sum.count == 0)
        return;
    if (side == FROM_THE_LEFT || schedule->op->is_commutative) {
        apply_op(schedule, operand.address, &sum);
        return;
    }
    apply_op(schedule, sum.address, &operand);
    round_copy(schedule, sum, operand);
}

static void append_step(struct step_list *list, struct step *step)
{
    step->next = NULL;
    *list->end = step;
    list->end = &step->next;
}

static struct step *add_step(struct schedule *schedule, struct step_list *list, enum step_kind kind,
                             const struct task *task, int peer)
{
    struct step *step = pool_take(step_size(kind));
    const struct comm *comm = schedule->comm;

    step->kind = kind;
    step->peer_process = group_process(task->team.rank == NOT_IN_TEAM ? comm->peers : comm->group,
                                       team_member(&task->team, peer));
    request_init(&step->request, NULL, schedule->request.owner, NULL);
    OBSERVE(part_added(&schedule->request, &step->request));
    append_step(list, step);
    return step;
}

static struct envelope envelope_from(const struct schedule *schedule, const struct task *task,
                                     int source)
{
    bool is_local = schedule->comm->is_inter && task->team.rank != NOT_IN_TEAM;
    unsigned channel = is_local ? CHANNEL_LOCAL_COLLECTIVE : CHANNEL_COLLECTIVE;

    return (struct envelope){schedule->context + channel, source, schedule->tag};
}

static void spend_on_send(struct schedule *schedule, const struct rank *to,
                          const struct buffer *data)
{
    struct rank *owner = schedule->request.owner;

    /* Some algorithms send a rank its own block, and a library copies that. */
    if (UNLIKELY(to == owner))
        spend(schedule, work_of_staging(owner, data));
    else if (UNLIKELY(!data->type->is_dense))
        spend(schedule, work_untraced(work_of_packing(owner, data, buffer_bytes(data))));
}

static void note_posting(struct schedule *schedule)
{
    if (schedule->waiter.clock > engine_now)
        schedule->last_deferred = schedule->waiter.clock;
}

static void post_send(struct schedule *schedule, struct step_list *list, const struct task *task,
                      int to, const struct buffer *data, bool is_blocking)
{
    struct step *step = add_step(schedule, list, STEP_SEND, task, to);
    struct destination destination = {rank_at(step->peer_process),
                                      envelope_from(schedule, task, schedule->comm->rank),
                                      {data->type, schedule->site}};

    if (schedule->charges_work)
        spend_on_send(schedule, destination.rank, data);
    send_post(&step->send, destination, data, SEND_STANDARD, is_blocking, &schedule->waiter.clock);
    note_posting(schedule);
}

void round_send(struct schedule *schedule, const struct task *task, int to, struct buffer data)
{
    post_send(schedule, &schedule->steps, task, to, &data, true);
}

void round_isend(struct schedule *schedule, const struct task *task, int to, struct buffer data)
{
    post_send(schedule, &schedule->steps, task, to, &data, false);
}

static void post_receive(struct schedule *schedule, const struct task *task, int from,
                         struct step *step, struct buffer room)
{
    step->receive.entry.envelope = envelope_from(schedule, task, team_member(&task->team, from));
    step->receive.buffer = room;
    step->receive.site = schedule->site;
    receive_post(&step->receive, schedule->waiter.clock);
    note_posting(schedule);
}

void round_receive(struct schedule *schedule, const struct task *task, int from, struct buffer room)
{
    post_receive(schedule, task, from,
                 add_step(schedule, &schedule->steps, STEP_RECEIVE, task, from), room);
}

static void post_operand(struct schedule *schedule, struct step_list *list, const struct task *task,
                         int from, struct buffer sum, enum operand_side side)
{
    struct step *step = add_step(schedule, list, STEP_OPERAND, task, from);

    step->sum = sum;
    step->side = side;
    step->room = NULL;
    post_receive(schedule, task, from, step, possess_like(&step->room, &sum, sum.type, sum.count));
}

void round_receive_operand(struct schedule *schedule, const struct task *task, int from,
                           struct buffer sum, enum operand_side side)
{
    post_operand(schedule, &schedule->steps, task, from, sum, side);
}

void round_isend_ahead(struct schedule *schedule, const struct task *task, int to,
                       struct buffer data)
{
    post_send(schedule, &schedule->ahead, task, to, &data, false);
}

void round_receive_ahead(struct schedule *schedule, const struct task *task, int from,
                         struct buffer room)
{
    post_receive(schedule, task, from,
                 add_step(schedule, &schedule->ahead, STEP_RECEIVE, task, from), room);
}

void round_receive_operand_ahead(struct schedule *schedule, const struct task *task, int from,
                                 struct buffer sum, enum operand_side side)
{
    post_operand(schedule, &schedule->ahead, task, from, sum, side);
}

void round_await_oldest(struct schedule *schedule)
{
    struct step *oldest = schedule->ahead.first;

    schedule->ahead.first = oldest->next;
    if (!oldest->next)
        schedule->ahead.end = &schedule->ahead.first;
    append_step(&schedule->steps, oldest);
}

void round_await_all(struct schedule *schedule)
{
    while (schedule->ahead.first)
        round_await_oldest(schedule);
}

static void end_receive(struct schedule *schedule, const struct receive *receive)
{
    if (receive->request.bytes > buffer_bytes(&receive->buffer))
        schedule->was_truncated = true;
    /* The waiter's clock has it already, as an overhead. */
    if (UNLIKELY(!receive->buffer.type->is_dense) && receive->request.bytes > 0)
        schedule->work = work_sum(schedule->work, work_untraced(receive->unpacking));
}

static void end_round(struct schedule *schedule)
{
    /* A fold may overwrite what a send has yet to copy. */
    for (struct step *step = schedule->steps.first; step; step = step->next) {
        if (step->kind == STEP_SEND)
            send_let_go(&step->send);
    }
    while (schedule->steps.first) {
        struct step *step = schedule->steps.first;

        schedule->steps.first = step->next;
        if (step->kind != STEP_SEND)
            end_receive(schedule, &step->receive);
        if (step->kind == STEP_OPERAND) {
            if (!schedule->failure)
                round_fold(schedule, step->sum, step->receive.buffer, step->side);
            give_up(step->room);
        }
        pool_give(step, step_size(step->kind));
    }
    schedule->steps.end = &schedule->steps.first;
}

static void on_completion_due(struct event *event)
{
    request_complete(&CONTAINER_OF(event, struct schedule, completion)->request);
}

static void advance(struct waiter *waiter)
{
    struct schedule *schedule = CONTAINER_OF(waiter, struct schedule, waiter);

    /* Events of this very date may have yet to post our messages, which none may overtake. */
    if (UNLIKELY(schedule->last_deferred == waiter->clock) && waiter->clock == engine_now)
        waiter->clock = nextafter(engine_now, INFINITY);
    while (schedule->phase) {
        if (schedule->steps.first)
            end_round(schedule);
        if (!schedule->phase->make_round(schedule, &schedule->phase->task, schedule->round++)) {
            schedule->phase = schedule->phase->next;
            schedule->round = 0;
        }
        for (struct step *step = schedule->steps.first; step; step = step->next)
            waiter_add(waiter, &step->request);
        if (waiter->pending > 0)
            return;
    }
    if (schedule->is_blocking || waiter->clock <= engine_now)
        request_complete(&schedule->request);
    else
        event_schedule(&schedule->completion, waiter->clock, on_completion_due);
}

static struct schedule *schedule_of(const struct request *request)
{
    return CONTAINER_OF(request, struct schedule, request);
}

static int start(struct request *request)
{
    struct schedule *schedule = schedule_of(request);
    struct thread *thread = &request->owner->process.thread;

    schedule->waiter = (struct waiter){.clock = thread->clock, .wake = advance};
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
    if (UNLIKELY(schedule->failure))
        return FAIL(request->owner, schedule->failure,
                    "the ranks disagree on this collective's operation, root, counts or reduction");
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
    give_up(schedule->possessions);
    if (schedule->op)
        op_release(schedule->op);
    comm_release(schedule->comm);
    pool_give(schedule, sizeof *schedule);
}

static const struct request_kind schedule_kind = {
    .start = start,
    .cancel = request_refuse_cancel,
    .report = report,
    .describe = describe,
    .destroy = destroy,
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
    int error = report(&schedule->request, MPI_STATUS_IGNORE);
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
        else
            receive_cancel(&step->receive);
    }
}

/* Messages that are matched already run their course. */
static void on_failure_due(struct event *event)
{
    static struct phase last_phase = {.make_round = last_round};
    struct schedule *schedule = CONTAINER_OF(event, struct schedule, completion);

    cancel_steps(&schedule->steps);
    cancel_steps(&schedule->ahead);
    schedule->phase = &last_phase;
    schedule->round = 0;
    schedule->waiter.clock = fmax(schedule->waiter.clock, engine_now);
    if (--schedule->waiter.pending == 0)
        advance(&schedule->waiter);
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

static void fail_blocked(const struct group *group, const struct schedule *own, int error)
{
    for (int i = 0; i < group->size; i++) {
        const struct rank *member = rank_at(group_process(group, i));
        const struct request *awaited = member->awaited_count == 1 ? member->awaited[0] : NULL;

        if (awaited && awaited->kind == &schedule_kind)
            fail_if_same_call(schedule_of(awaited), own, error);
    }
}

void schedules_fail(const struct schedule *schedule, int error)
{
    fail_blocked(schedule->comm->group, schedule, error);
    if (schedule->comm->is_inter)
        fail_blocked(schedule->comm->peers, schedule, error);
    LIST_EACH (node, &enlisted)
        fail_if_same_call(CONTAINER_OF(node, struct schedule, in_list), schedule, error);
}
