#include "mpi/coll/aggregate/aggregate.h"

#include "mpi/coll/aggregate/bulk_rounds.h"
#include "mpi/coll/aggregate/meeting.h"
#include "mpi/coll/aggregate/relay.h"
#include "mpi/core/inspector.h"
#include "mpi/core/job.h"
#include "mpi/core/observers.h"
#include "settings/settings.h"

enum {
    FEWEST_RANKS = 4
};

/* One rank's way through an exchange. */
struct exchange {
    struct pattern pattern;
    struct task task;
    MPI_Count block_bytes;
    struct meeting *meeting;
    const struct outline *outline; /* NULL while it has single messages */
    struct bulk_progress progress;
    bool is_over;
};

static bool aggregate_round(struct schedule *schedule, struct exchange *exchange)
{
    if (exchange->outline->is_relayed)
        return relay_round(meeting_relay(exchange->meeting), schedule, &exchange->task);
    return bulk_round(schedule, &exchange->task, exchange->outline, &exchange->progress);
}

static bool next_round(struct schedule *schedule, struct exchange *exchange, int round)
{
    if (!exchange->outline) {
        exchange->outline = meeting_takes_over(exchange->meeting, schedule, round);
        if (!exchange->outline)
            return exchange->pattern.make_round(schedule, &exchange->task, round);
        exchange->progress = (struct bulk_progress){.rounds_to_skip = round};
        /* Even alone: a call that does not block must not be charged for later rounds. */
        if (!has_one_round(&exchange->pattern)) {
            meeting_await_start(exchange->meeting, schedule);
            return true;
        }
    }
    if (exchange->is_over)
        return false;
    if (!aggregate_round(schedule, exchange)) {
        meeting_await_end(exchange->meeting, schedule);
        exchange->is_over = true;
    }
    return true;
}

static bool exchange_round(struct schedule *schedule, const struct task *task, int round)
{
    struct exchange *exchange = task->state;

    if (round == 0) {
        exchange->outline = NULL;
        exchange->is_over = false;
        exchange->meeting =
            meeting_join(schedule, &exchange->task, &exchange->pattern, exchange->block_bytes);
    }
    if (next_round(schedule, exchange, round))
        return true;
    schedule->other_cores = 0;
    meeting_leave(exchange->meeting, schedule);
    return false;
}

/* An aggregate has no true answer for what each message waited for, or which links it used. */
static bool are_messages_observed(void)
{
    return (observers && observers->departed) || inspector != NULL;
}

/* Other communicators may do the same at once, so the whole job's messages count. */
static bool is_worth_aggregating(const struct comm *comm)
{
    if (settings.aggregation != AGGREGATE_WHERE_TRUSTED)
        return settings.aggregation == AGGREGATE_ALWAYS;

    size_t job_size = (size_t)rank_at(group_process(comm->group, 0))->job->size;
    return (size_t)comm->size * job_size > settings.most_single_messages;
}

/* Every rank comes to the same answer. A Bcast that gathers its pieces has no `send`. */
static bool may_aggregate(const struct schedule *schedule, const struct task *task)
{
    const struct comm *comm = schedule->comm;
    const struct team *team = &task->team;
    bool is_everyone = !comm->is_inter && team->size == comm->size && !team->members &&
                       team->stride == 1 && team->rotation == 0;

    return team->size >= FEWEST_RANKS && is_worth_aggregating(comm) && is_everyone &&
           task->send.each.type && network_takes_bulk() && !are_messages_observed();
}

static bool are_all_of_size(const struct blocks *blocks, int count, MPI_Count bytes)
{
    for (int i = blocks->list ? 0 : count - 1; i < count; i++) {
        struct buffer block = block_at(blocks, count, i);
        if (buffer_bytes(&block) != bytes)
            return false;
    }
    return true;
}

/* 0 if they differ. */
static MPI_Count size_of_blocks(const struct pattern *pattern, const struct task *task)
{
    struct buffer first = recv_block(task, 0);
    MPI_Count bytes = buffer_bytes(&first);

    if (!are_all_of_size(&task->recv, task->team.size, bytes))
        return 0;
    if (pattern->source == FROM_BLOCK_FOR_PEER && task->send.list &&
        !are_all_of_size(&task->send, task->team.size, bytes))
        return 0;
    return bytes;
}

void plan_exchange(struct schedule *schedule, const struct task *task, struct pattern pattern)
{
    if (!may_aggregate(schedule, task)) {
        plan_phase(schedule, pattern.make_round, task);
        return;
    }

    struct exchange *exchange = plan_memory(schedule, sizeof *exchange);
    *exchange = (struct exchange){
        .pattern = pattern, .task = *task, .block_bytes = size_of_blocks(&pattern, task)};
    plan_phase(schedule, exchange_round, &(struct task){.state = exchange});
}
