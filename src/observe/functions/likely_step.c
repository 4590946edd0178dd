/*
 * Nothing counts a function's calls, but MPI calls are counted, each with its stack. The machine
 * code tells which of them are in no loop of their function, and so count its calls too.
 */
#include "observe/functions/likely_step.h"

#include "base/map.h"
#include "base/memory.h"
#include "debug/branches.h"
#include "debug/python.h"
#include "observe/analysis/regions.h"
#include "observe/functions/computing.h"
#include "observe/functions/witness.h"
#include "process/image/addresses.h"
#include "process/process.h"

#include <math.h>
#include <sys/param.h>

enum {
    FEWEST_STEPS = 3
};

/* Steps of several kinds each have their own regions, which so come less often than steps. */
static const double MOST_STEPS_PER_VISIT = 1.5;
/* What starts each step may be called a few times besides, as in the set-up. */
static const double MOST_CALLS_PER_STEP = 1.15;
/* Shares: of all computation, and of a function's own. */
static const double WORTH_NAMING = 0.05, NEARLY_ALL = 0.8;

struct candidate {
    const char *name;
    const struct computing_function *function; /* NULL for an MPI call */
    struct visits visits;
};

static struct roster candidates;
static uint64_t usual_visits;

static void add_visits(struct visits *visits, struct visits more)
{
    visits->of_all += more.of_all;
    visits->of_witness += more.of_witness;
    visits->count += more.count;
}

/* All but the outer calls that last are made anew. */
static void visit(const struct call_chain *chain, size_t lasting_calls, struct visits visits)
{
    struct call_node *node = call_tree_add(chain->frames, chain->depth);

    node->site = chain->site;
    for (size_t level = chain->depth; level > lasting_calls && node->parent; level--) {
        add_visits(&node->visits, visits);
        node = node->parent;
    }
}

static double by_visits(const void *item)
{
    const struct stretch *stretch = item;

    return (double)stretch->visits;
}

/* A program that does not compute is judged by its calls. */
static double weight_of(const struct stretch *stretch)
{
    return stretch->visits < FEWEST_STEPS ? 0 : stretch->seconds + 1e-12 * (double)stretch->visits;
}

/* Of the code that holds the median second of repeated computation. */
static uint64_t find_usual_visits(void)
{
    double total = 0;
    double sum = 0;

    for (size_t i = 0; i < stretches.count; i++)
        total += weight_of(stretches.items[i]);
    roster_sort(&stretches, by_visits);
    for (size_t i = 0; i < stretches.count; i++) {
        const struct stretch *stretch = stretches.items[i];

        sum += weight_of(stretch);
        if (sum > total / 2)
            return stretch->visits;
    }
    return 0;
}

void likely_step_prepare(void)
{
    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = regions.items[i];

        if (region->before)
            visit(region->before, common_calls(region->after, region->before),
                  (struct visits){.of_all = region->visits});
    }
    for (size_t i = 0; i < stretches.count; i++) {
        const struct stretch *stretch = stretches.items[i];
        const struct call_chain *chain = stretch->before;

        visit(chain, common_calls(stretch->after, chain),
              (struct visits){.of_witness = stretch->visits});
        visit(chain, stretch->lasting_calls, (struct visits){.count = stretch->visits});
    }
    usual_visits = find_usual_visits();
}

static void count_callers(void)
{
    for (size_t i = call_node_count; i-- > 1;) {
        struct call_node *node = &call_nodes[i];

        if (node->visits.count > node->parent->visits.count && node->parent->parent &&
            !call_can_repeat(node->address, 0))
            node->parent->visits = node->visits;
    }
}

static uint64_t count_steps(void)
{
    uint64_t steps = usual_visits;

    for (size_t i = 1; i < call_node_count; i++)
        if ((double)call_nodes[i].visits.count <= MOST_STEPS_PER_VISIT * (double)usual_visits + 1)
            steps = MAX(steps, call_nodes[i].visits.count);
    return steps;
}

/* A call that comes once a step, and with which this one alternates. Or NULL. */
static const struct call_node *counted_twin(const struct call_node *node, uint64_t steps)
{
    for (const struct call_node *other = node->parent->child; other; other = other->sibling)
        if (other->visits.count == steps && other->function == node->function &&
            !call_can_repeat(node->address, other->address) &&
            !call_can_repeat(other->address, node->address))
            return other;
    return NULL;
}

/*
 * NULL if it calls several, through a pointer or by their last calls. Where MPI calls show the
 * callee, ticks do not count: one may have found a function that passes the call on.
 */
static const struct computing_function *only_callee(const struct call_node *node)
{
    const struct computing_function *callee = NULL;
    bool leads_to_mpi = false;

    for (const struct call_node *child = node->child; child; child = child->sibling)
        leads_to_mpi |= child->visits.of_all > 0;
    for (const struct call_node *child = node->child; child; child = child->sibling) {
        if (leads_to_mpi && child->visits.of_all == 0)
            continue;
        if (callee && child->function != callee)
            return NULL;
        callee = child->function;
    }
    return callee;
}

static void offer(const char *name, const struct computing_function *function, struct visits visits)
{
    static struct map by_name;
    void **slot = map_slot_text(&by_name, name);

    if (!*slot)
        *slot = roster_add(&candidates,
                           duplicate(&(struct candidate){.name = name, .function = function}, 1,
                                     sizeof(struct candidate)));
    add_visits(&((struct candidate *)*slot)->visits, visits);
}

static bool only_starts_threads(const struct call_node *code)
{
    static const char *const runtimes[] = {"libgomp", "libomp", "libiomp", NULL};

    return object_is_among(object_at((const void *)code->address), runtimes);
}

/* -steps refuses a line of Python that calls several MPI functions. */
static bool can_mark_steps(const struct site *site)
{
    for (size_t i = 0; python_locate(site->address) && i < sites.count; i++) {
        const struct site *other = sites.items[i];

        if (other->address == site->address && strcmp(other->name, site->name) != 0)
            return false;
    }
    return site->address != 0;
}

static void offer_node(const struct call_node *node, uint64_t steps)
{
    const struct computing_function *callee = only_callee(node);
    const struct call_node *counter = node->visits.of_all > 0 ? node : NULL;

    if (node->site && can_mark_steps(node->site))
        offer(node->site->place->label, NULL, node->visits);
    /* A last call may hide a level of recursion. */
    if (!callee || !callee->can_be_named || callee->is_recursive ||
        only_starts_threads(node->child))
        return;
    if (!counter &&
        node->seconds >= MAX(WORTH_NAMING * call_nodes->seconds, NEARLY_ALL * callee->seconds))
        counter = counted_twin(node, steps);
    if (counter)
        offer(callee->name, callee, counter->visits);
}

/* Best is what every rank calls equally often, then a function, then the one that does most. */
static double merit_of(const void *item)
{
    const struct candidate *candidate = item;
    bool is_even = candidate->visits.of_all == candidate->visits.of_witness * process_count();

    if (!candidate->function)
        return 4.0 * is_even + 1 / (2.0 + (double)candidate->visits.count);
    return 4.0 * is_even + 1 + candidate->function->seconds / MAX(call_nodes->seconds, 1e-9);
}

static const struct candidate *best_with_calls(uint64_t fewest, double most)
{
    for (size_t i = 0; i < candidates.count; i++) {
        const struct candidate *candidate = candidates.items[i];

        if (candidate->visits.count >= fewest && (double)candidate->visits.count <= most)
            return candidate;
    }
    return NULL;
}

struct likely_step likely_step_find(void)
{
    if (usual_visits == 0)
        return (struct likely_step){0};
    count_callers();

    uint64_t steps = count_steps();
    for (size_t i = 1; i < call_node_count; i++)
        offer_node(&call_nodes[i], steps);
    /* Callers were offered first, and so win a tie. */
    roster_sort(&candidates, merit_of);

    const struct candidate *best = best_with_calls(steps, (double)steps);
    if (!best || !best->function)
        best = best_with_calls(steps - 1, MOST_CALLS_PER_STEP * (double)steps + 1);
    /* Several calls in each step make a cycle, which -steps can follow. */
    if (!best)
        best = best_with_calls(steps, INFINITY);
    if (!best)
        return (struct likely_step){0};
    return (struct likely_step){best->name, best->function != NULL, best->visits.count};
}
