#include "observe/functions/computing.h"

#include "base/map.h"
#include "base/memory.h"
#include "compute/functions/blas.h"
#include "compute/intercept/names.h"
#include "debug/source.h"
#include "observe/analysis/wording.h"
#include "process/image/addresses.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_INLINED = 16
};

/* The functions that an instruction is in, innermost first. */
struct nest {
    size_t count;
    struct computing_function *functions[MOST_INLINED];
};

static struct map function_of_name, nest_of_address;
static struct computing computing;

static char *name_of(const struct source_place *place)
{
    const char *file = place->file ? place->file : "an unknown file";

    if (place->function)
        return symbol_readable(place->function);
    return format_text("(code with no name in %s)", basename(file));
}

static struct computing_function *function_named(char *name)
{
    void **slot = map_slot_text(&function_of_name, make_printable(name));

    if (*slot)
        free(name);
    else
        *slot = duplicate(&(struct computing_function){.name = name, .is_inlined = true}, 1,
                          sizeof(struct computing_function));
    return *slot;
}

static const struct nest *nest_at(uintptr_t address)
{
    void **slot = map_slot(&nest_of_address, &address, sizeof address);
    struct source_place places[MOST_INLINED];

    if (*slot)
        return *slot;

    struct nest *nest = *slot = allocate_zeroed(1, sizeof *nest);
    nest->count = source_locate_inlined(address, places, MOST_INLINED);
    for (size_t i = 0; i < nest->count; i++)
        nest->functions[i] = function_named(name_of(&places[i]));

    struct computing_function *outermost = nest->functions[nest->count - 1];
    const char *symbol = places[nest->count - 1].function;
    outermost->is_inlined = false;
    outermost->can_be_named =
        symbol && (objects_keep_private((const void *)address) || blas_routine_of(symbol).family);
    return nest;
}

static bool is_on_path(const struct computing_function *function, const struct call_node *node)
{
    for (; node; node = node->parent)
        if (node->function == function)
            return true;
    return false;
}

/* `caller` is the node of the call that led into it, or of the code that it is inlined in. */
static void count_in(struct computing_function *function, const struct call_node *caller,
                     const struct call_node *leaf)
{
    if (function->seconds == 0) {
        roster_add(&computing.functions, function);
        while (caller->parent && is_on_path(function, caller))
            caller = caller->parent;
        function->within = caller->function;
    }
    /* Each was first seen within a function that it had seen before, so this ends. */
    while (function->within && !is_on_path(function->within, caller))
        function->within = function->within->within;
    if (function->last_counted != leaf)
        function->seconds += leaf->own_seconds;
    function->last_counted = leaf;
}

static void count_ticks(const struct call_node *leaf)
{
    nest_at(leaf->address)->functions[0]->own_seconds += leaf->own_seconds;
    computing.seconds += leaf->own_seconds;
    for (const struct call_node *node = leaf; node->parent; node = node->parent) {
        const struct nest *nest = nest_at(node->address);

        for (size_t i = 0; i < nest->count; i++)
            count_in(nest->functions[i], i + 1 < nest->count ? node : node->parent, leaf);
    }
}

static double function_weight(const void *item)
{
    const struct computing_function *function = item;

    return function->seconds;
}

/* The sort keeps this order for equal times, which puts a caller above what it calls. */
static double outermost_first(const void *item)
{
    double depth = 0;

    for (const struct computing_function *function = item; function; function = function->within)
        depth++;
    return -depth;
}

struct computing computing_gather(void)
{
    for (size_t i = 1; i < call_node_count; i++) {
        struct call_node *node = &call_nodes[i];
        const struct nest *nest = nest_at(node->address);

        node->function = nest->functions[nest->count - 1];
        node->function->is_recursive |= is_on_path(node->function, node->parent);
        for (size_t level = 0; node->visits.of_all > 0 && level < nest->count; level++)
            nest->functions[level]->calls_mpi = true;
        if (node->own_seconds > 0)
            count_ticks(node);
    }
    for (size_t i = call_node_count; i-- > 1;) {
        call_nodes[i].seconds += call_nodes[i].own_seconds;
        call_nodes[i].parent->seconds += call_nodes[i].seconds;
    }
    roster_sort(&computing.functions, outermost_first);
    roster_sort(&computing.functions, function_weight);
    return computing;
}
