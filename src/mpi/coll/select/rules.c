#include "mpi/coll/select/rules.h"

#include "mpi/coll/algorithms/nodes.h"

void plan_nothing(struct schedule *schedule, const struct task *task)
{
    (void)schedule;
    (void)task;
}

static MPI_Count bytes_in_all(const struct blocks *blocks)
{
    return blocks->total * blocks->each.type->size;
}

/* Each rank of a gather or scatter between groups has only one side. */
static MPI_Count bytes_of_remote_root(const struct schedule *schedule, const struct task *task)
{
    const struct blocks *side = task->send.each.type ? &task->send : &task->recv;

    return bytes_in_all(side) * (task->root == NOT_IN_TEAM ? 1 : schedule->comm->size);
}

static MPI_Count size_of(const struct schedule *schedule, const struct task *task,
                         enum measure measure)
{
    switch (measure) {
    case BLOCK_SENT:
        return buffer_bytes(&task->send.each);
    case BLOCK_RECEIVED:
        return buffer_bytes(&task->recv.each);
    case MEAN_BLOCK_RECEIVED:
        return bytes_in_all(&task->recv) / task->team.size;
    case BYTES_SENT:
        return bytes_in_all(&task->send);
    case BYTES_RECEIVED:
        return bytes_in_all(&task->recv);
    case BYTES_OF_REMOTE_ROOT:
        return bytes_of_remote_root(schedule, task);
    case ELEMENTS_SENT:
        return task->send.total;
    case ELEMENTS_RECEIVED:
        return task->recv.total;
    default:
        return 0;
    }
}

static unsigned traits_of_call(const struct schedule *schedule, const struct task *task)
{
    int size = task->team.size;
    unsigned traits = (is_power_of_two(size) ? POWER_OF_TWO : 0) | (size % 2 == 0 ? EVEN : 0) |
                      (schedule->is_in_place ? IN_PLACE : 0);

    if (!schedule->op || !task->send.each.type)
        return traits;
    traits |= schedule->op->is_commutative ? COMMUTES : ORDERED;
    traits |= schedule->op->is_predefined ? BUILT_IN : 0;
    traits |= task->send.each.type->is_predefined ? 0 : DERIVED_TYPE;
    traits |= task->send.each.count >= 1 << floor_log2(size) ? DIVISIBLE : 0;
    return traits | (task->send.list ? 0 : REGULAR);
}

static unsigned traits_of_hosts(struct schedule *schedule, const struct task *task)
{
    if (task->team.size == 1)
        return 0;

    const struct node_layout *layout = nodes_of(schedule, task);
    return (layout->node_count == 1 ? ONE_HOST : SEVERAL_HOSTS) |
           (layout->node_count < task->team.size ? SHARED_HOSTS : 0) |
           (layout->is_uniform ? UNIFORM_HOSTS : 0) | (layout->is_in_runs ? HOSTS_IN_RUNS : 0);
}

static algorithm *look_up(struct schedule *schedule, const struct rule_table *table,
                          const struct task *task)
{
    MPI_Count size = size_of(schedule, task, table->measure);
    unsigned traits = traits_of_call(schedule, task);

    for (const struct rule *rule = table->rules;; rule++) {
        if ((rule->ranks_below && task->team.size >= rule->ranks_below) ||
            (rule->size_below && size >= rule->size_below))
            continue;
        if (rule->traits & HOST_TRAITS)
            traits |= traits_of_hosts(schedule, task);
        if (!(rule->traits & ~traits))
            return rule->plan;
    }
}

void plan_by(struct schedule *schedule, const struct selector *selector, int choice,
             const struct task *task)
{
    algorithm *plan = NULL;

    for (; !plan; selector = selector->base) {
        if (selector->tables[choice].rules)
            plan = look_up(schedule, &selector->tables[choice], task);
    }
    plan(schedule, task);
}
