/* What a round does: messages, copies and folds. */
#include "base/memory.h"
#include "mpi/coll/on_core.h"
#include "mpi/coll/steps.h"
#include "mpi/core/observers.h"

#include <math.h>

static size_t step_size(enum step_kind kind)
{
    if (kind == STEP_SEND)
        return offsetof(struct step, send) + sizeof(struct send);
    return kind == STEP_RECEIVE ? offsetof(struct step, sum) : sizeof(struct step);
}

static bool is_same_buffer(const struct buffer *a, const struct buffer *b)
{
    return a->address == b->address && a->type == b->type;
}

static void spend(struct schedule *schedule, struct work work, MPI_Count bytes)
{
    schedule->waiter.clock += work.seconds;
    schedule->work = work_sum(schedule->work, work);
    if (UNLIKELY(schedule->core) && work.seconds > 0)
        schedule_note_traffic(schedule, bytes, work.seconds);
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
        spend(schedule, work_copy(owner, &to, &from, bytes), bytes);
    else
        buffer_copy(owner, &to, owner, &from, bytes);
}

void round_copy_folded(struct schedule *schedule, struct buffer to, struct buffer from, int times)
{
    MPI_Count bytes = buffer_bytes(&from);

    if (!schedule->charges_work)
        return;

    struct work each = work_copy(schedule->request.owner, &to, &from, bytes);
    spend(schedule, (struct work){times * each.seconds, times * each.untraced}, times * bytes);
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

static bool has_like_blocks(const struct task *task)
{
    const struct blocks *from = &task->send;
    const struct blocks *to = &task->recv;

    return !from->list && !to->list && buffer_bytes(&from->each) == buffer_bytes(&to->each) &&
           from->total == from->each.count * task->team.size &&
           to->total == to->each.count * task->team.size;
}

/* `count` blocks from `first` on, which do not wrap round. */
static void rotate_run(struct schedule *schedule, const struct task *task, int first, int count)
{
    int place = team_wrap(&task->team, first + task->root);

    if (count > 0)
        round_copy(schedule, recv_span(task, place, place + count),
                   blocks_span(&task->send, task->team.size, first, first + count));
}

static bool rotation_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;

    if (round > 0)
        return false;
    if (has_like_blocks(task)) {
        int wrapped = team_wrap(team, task->root);

        rotate_run(schedule, task, 0, team->size - wrapped);
        rotate_run(schedule, task, team->size - wrapped, wrapped);
        return true;
    }
    for (int i = 0; i < team->size; i++)
        round_copy(schedule, recv_block(task, team_wrap(team, i + task->root)),
                   send_block(task, i));
    return true;
}

void plan_rotation(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, rotation_round, task);
}

static void apply_op(struct schedule *schedule, const void *in, const struct buffer *inout)
{
    struct rank *owner = schedule->request.owner;

    if (schedule->charges_work)
        spend(schedule, work_fold(owner, schedule->op, in, inout), buffer_bytes(inout));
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

static struct step *add_unobserved_step(struct schedule *schedule, struct step_list *list,
                                        enum step_kind kind, const struct task *task, int peer)
{
    struct step *step = pool_take(step_size(kind));
    const struct comm *comm = schedule->comm;

    step->kind = kind;
    step->peer_process = group_process(task->team.rank == NOT_IN_TEAM ? comm->peers : comm->group,
                                       team_member(&task->team, peer));
    request_init(&step->request, NULL, schedule->request.owner, NULL);
    append_step(list, step);
    return step;
}

static struct step *add_step(struct schedule *schedule, struct step_list *list, enum step_kind kind,
                             const struct task *task, int peer)
{
    struct step *step = add_unobserved_step(schedule, list, kind, task, peer);

    OBSERVE(part_added(&schedule->request, &step->request));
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
    if (UNLIKELY(to == owner) && !schedule_copies_messages(schedule))
        spend(schedule, work_of_staging(owner, data), buffer_bytes(data));
    else if (UNLIKELY(!data->type->is_dense))
        spend(schedule, work_untraced(work_of_packing(owner, data, buffer_bytes(data))),
              buffer_bytes(data));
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
    struct destination destination = {.rank = rank_at(step->peer_process),
                                      .envelope =
                                          envelope_from(schedule, task, schedule->comm->rank),
                                      .declaration = {data->type, schedule->site}};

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

void round_isend_in_bulk(struct schedule *schedule, const struct task *task, int as, int to,
                         MPI_Count bytes, const struct bulk *bulk)
{
    const struct comm *comm = schedule->comm;
    struct step *step = add_unobserved_step(schedule, &schedule->steps, STEP_SEND, task, to);
    struct buffer nothing = buffer_of_bytes(NULL, bytes);
    struct destination destination = {.rank = rank_at(step->peer_process),
                                      .envelope = envelope_from(schedule, task, comm->rank),
                                      .bulk = bulk};

    step->request.owner = rank_at(group_process(comm->group, team_member(&task->team, as)));
    send_post(&step->send, destination, &nothing, SEND_STANDARD, false, &schedule->waiter.clock);
    note_posting(schedule);
}

void round_receive_in_bulk(struct schedule *schedule, const struct task *task, int from,
                           MPI_Count bytes)
{
    struct step *step = add_unobserved_step(schedule, &schedule->steps, STEP_RECEIVE, task, from);

    step->receive.entry.envelope = envelope_from(schedule, task, team_member(&task->team, from));
    step->receive.buffer = buffer_of_bytes(NULL, bytes);
    step->receive.site = 0;
    receive_post_unobserved(&step->receive, schedule->waiter.clock);
    note_posting(schedule);
}

void round_pack_in_bulk(struct schedule *schedule, struct buffer block, double times)
{
    MPI_Count bytes = buffer_bytes(&block);

    if (!schedule->charges_work || block.type->is_dense || times == 0)
        return;

    double seconds = times * work_of_packing(schedule->request.owner, &block, bytes);
    spend(schedule, work_untraced(seconds), (MPI_Count)(times * (double)bytes));
}

void round_pause(struct schedule *schedule, const struct task *task)
{
    add_unobserved_step(schedule, &schedule->steps, STEP_PAUSE, task, task->team.rank);
}

void schedule_resume(struct schedule *schedule)
{
    struct step *step = schedule->steps.first;

    if (step && step->kind == STEP_PAUSE && step->request.state == REQUEST_PENDING)
        request_complete(&step->request);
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
    if (UNLIKELY(!receive->buffer.type->is_dense) && receive->request.bytes > 0) {
        schedule->work = work_sum(schedule->work, work_untraced(receive->unpacking));
        if (schedule->core && receive->unpacking > 0)
            schedule_note_traffic(schedule, receive->request.bytes, receive->unpacking);
    }
}

void round_end(struct schedule *schedule)
{
    /* A fold may overwrite what a send has yet to copy. */
    for (struct step *step = schedule->steps.first; step; step = step->next) {
        if (step->kind == STEP_SEND)
            send_let_go(&step->send);
    }
    while (schedule->steps.first) {
        struct step *step = schedule->steps.first;

        schedule->steps.first = step->next;
        if (step->kind == STEP_RECEIVE || step->kind == STEP_OPERAND)
            end_receive(schedule, &step->receive);
        if (step->kind == STEP_OPERAND) {
            if (!schedule->failure)
                round_fold(schedule, step->sum, step->receive.buffer, step->side);
            possessions_give_up(step->room);
        }
        pool_give(step, step_size(step->kind));
    }
    schedule->steps.end = &schedule->steps.first;
}
