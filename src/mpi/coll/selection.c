#include "mpi/coll/selection.h"

#include "base/message.h"
#include "mpi/coll/internal.h"
#include "mpi/coll/rules.h"

#include <stdio.h>
#include <string.h>

static const char *const collective_names[TUNABLE_COLLECTIVES] = {
    [TUNE_ALLGATHER] = "allgather", [TUNE_ALLGATHERV] = "allgatherv",
    [TUNE_ALLREDUCE] = "allreduce", [TUNE_ALLTOALL] = "alltoall",
    [TUNE_ALLTOALLV] = "alltoallv", [TUNE_BARRIER] = "barrier",
    [TUNE_BCAST] = "bcast",         [TUNE_GATHER] = "gather",
    [TUNE_REDUCE] = "reduce",       [TUNE_REDUCE_SCATTER] = "reduce_scatter",
    [TUNE_SCATTER] = "scatter",
};

static const struct selector *const selectors[] = {&default_selector, &mpich_selector};

/* What the settings chose. A named algorithm is a table of one rule. */
static const struct rule *chosen_rules[TUNABLE_COLLECTIVES];
static struct rule named_rules[TUNABLE_COLLECTIVES];

static const struct selector *find_selector(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(selectors); i++) {
        if (strcmp(selectors[i]->name, name) == 0)
            return selectors[i];
    }
    return NULL;
}

static const struct rule *find_rules(enum tunable_collective collective, const char *name)
{
    const struct selector *selector = find_selector(name);
    char known[256] = "default, mpich";

    if (selector)
        return selector->rules[collective];
    for (const struct named_algorithm *entry = named_algorithms; entry->name; entry++) {
        if (entry->collective != collective)
            continue;
        if (strcmp(entry->name, name) == 0) {
            named_rules[collective].plan = entry->plan;
            return &named_rules[collective];
        }
        snprintf(known + strlen(known), sizeof known - strlen(known), ", %s", entry->name);
    }
    die("smpi/%s: the algorithm '%s' is not supported. Choose from: %s",
        collective_names[collective], name, known);
}

void coll_check_settings(void)
{
    const struct selector *selector = find_selector(settings.collective_selector);

    if (!selector)
        die("smpi/coll-selector: the selector '%s' is not supported. Choose default or mpich",
            settings.collective_selector);
    for (int i = 0; i < TUNABLE_COLLECTIVES; i++)
        chosen_rules[i] =
            settings.algorithm[i] ? find_rules(i, settings.algorithm[i]) : selector->rules[i];
}

/* The measure that the collective's rules bound. */
static MPI_Count size_of(enum tunable_collective collective, const struct task *task)
{
    switch (collective) {
    case TUNE_ALLGATHER:
        return buffer_bytes(&task->recv.each) * task->team.size;
    case TUNE_ALLGATHERV:
        return task->recv.total;
    case TUNE_REDUCE_SCATTER:
        return task->send.total;
    case TUNE_ALLREDUCE:
    case TUNE_REDUCE:
        return buffer_bytes(&task->send.each);
    case TUNE_ALLTOALL:
    case TUNE_BCAST:
        return buffer_bytes(&task->recv.each);
    default:
        return 0;
    }
}

static unsigned traits_of(const struct schedule *schedule, const struct task *task)
{
    int size = task->team.size;
    unsigned traits = (is_power_of_two(size) ? POWER_OF_TWO : 0) | (size % 2 == 0 ? EVEN : 0);

    if (!schedule->op || !task->send.each.type)
        return traits;
    traits |= schedule->op->is_commutative ? COMMUTES : ORDERED;
    traits |= task->send.each.type->is_predefined ? 0 : DERIVED_TYPE;
    traits |= task->send.each.count >= 1 << floor_log2(size) ? DIVISIBLE : 0;
    return traits | (task->send.list ? 0 : REGULAR);
}

static void plan_by_rules(struct schedule *schedule, const struct rule *rule,
                          const struct task *task, MPI_Count size, unsigned traits)
{
    while ((rule->ranks_below && task->team.size >= rule->ranks_below) ||
           (rule->size_below && size >= rule->size_below) || (rule->traits & ~traits))
        rule++;
    rule->plan(schedule, task);
}

void plan_selected(struct schedule *schedule, enum tunable_collective collective,
                   const struct task *task)
{
    plan_by_rules(schedule, chosen_rules[collective], task, size_of(collective, task),
                  traits_of(schedule, task) | WHOLE_GROUP);
}

void plan_within_level(struct schedule *schedule, enum tunable_collective collective,
                       const struct task *task)
{
    plan_by_rules(schedule, mpich_selector.rules[collective], task, size_of(collective, task),
                  traits_of(schedule, task));
}
