#include "mpi/coll/selection.h"

#include "mpi/coll/internal.h"
#include "mpi/coll/names.h"
#include "mpi/coll/rules.h"

#include <string.h>

#define SELECTOR_ROW(name, help) {#name, &name##_selector},
static const struct {
    const char *name;
    const struct selector *selector;
} selectors[] = {EACH_SELECTOR(SELECTOR_ROW)};

/* A named algorithm is a table of one rule. */
#define ALGORITHM_ROW(collective, name, plan, help) {TUNE_##collective, name, {0, 0, 0, plan}},
static const struct {
    enum tunable_collective collective;
    const char *name;
    struct rule rule;
} algorithms[] = {EACH_ALGORITHM(ALGORITHM_ROW)};

/* What the settings chose. */
static struct selector chosen;

static const struct selector *find_selector(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(selectors); i++) {
        if (strcmp(selectors[i].name, name) == 0)
            return selectors[i].selector;
    }
    return NULL;
}

static struct rule_table find_table(enum tunable_collective collective, const char *name)
{
    const struct selector *selector = find_selector(name);

    if (selector)
        return selector->tables[collective];
    for (size_t i = 0; i < LENGTH_OF(algorithms); i++) {
        if (algorithms[i].collective == collective && strcmp(algorithms[i].name, name) == 0)
            return (struct rule_table){&algorithms[i].rule, NO_MEASURE};
    }
    coll_refuse_algorithm(collective, name);
}

void coll_check_settings(void)
{
    const struct selector *selector = find_selector(settings.collective_selector);

    if (!selector)
        coll_refuse_selector(settings.collective_selector);
    for (int i = 0; i < TUNABLE_COLLECTIVES; i++)
        chosen.tables[i] =
            settings.algorithm[i] ? find_table(i, settings.algorithm[i]) : selector->tables[i];
}

static MPI_Count bytes_in_all(const struct blocks *blocks)
{
    return blocks->total * blocks->each.type->size;
}

static MPI_Count size_of(const struct task *task, enum measure measure)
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
    case ELEMENTS_SENT:
        return task->send.total;
    case ELEMENTS_RECEIVED:
        return task->recv.total;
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

static void plan_by_rules(struct schedule *schedule, const struct rule_table *table,
                          const struct task *task, unsigned traits)
{
    const struct rule *rule = table->rules;
    MPI_Count size = size_of(task, table->measure);

    while ((rule->ranks_below && task->team.size >= rule->ranks_below) ||
           (rule->size_below && size >= rule->size_below) || (rule->traits & ~traits))
        rule++;
    rule->plan(schedule, task);
}

void plan_by_table(struct schedule *schedule, const struct rule_table *table,
                   const struct task *task)
{
    plan_by_rules(schedule, table, task, traits_of(schedule, task) | WHOLE_GROUP);
}

void plan_selected(struct schedule *schedule, enum tunable_collective collective,
                   const struct task *task)
{
    plan_by_table(schedule, &chosen.tables[collective], task);
}

void plan_as_by_default(struct schedule *schedule, enum tunable_collective collective,
                        const struct task *task)
{
    plan_by_table(schedule, &default_selector.tables[collective], task);
}

void plan_within_level(struct schedule *schedule, enum tunable_collective collective,
                       const struct task *task)
{
    plan_by_rules(schedule, &mpich_selector.tables[collective], task, traits_of(schedule, task));
}
