/*
 * Both routings are served by Dijkstra's search from each source that is asked for, so that loading
 * costs no table of all pairs. They differ in which of two equally short chains they keep:
 * - Dijkstra's keeps the one whose last stop is nearer the source, or else is mentioned earlier;
 * - Floyd's admits stops in the order of their declaration. So it keeps the chain whose highest
 * stop is lowest, and if that is a tie, applies the same rule to what follows that stop.
 */
#include "platform/routing/graph.h"

#include "base/heap.h"

#include <stdlib.h>

#define NOWHERE UINT32_MAX

enum {
    MOST_CACHED_ARRIVALS = 1 << 24
};

struct node {
    uint32_t first_edge; /* the next node's ends its edges */
    uint32_t mention;
    /* The rest is of the latest search. */
    uint32_t higher; /* the nearest stop before it that has a higher number */
    double cost;
    struct heap_node in_frontier;
};

struct tree {
    uint32_t source;
    uint32_t arrival[]; /* the edge by which each node is reached */
};

struct graph {
    bool is_floyd;
    uint32_t node_count, tree_count;
    struct node *nodes;
    const struct declared_route **edges; /* by source */
    const struct declared_route **steps;
    struct tree **trees; /* a cache, by source */
};

static void number_mentions(struct graph *graph, const struct zone *zone)
{
    for (size_t i = zone->route_count; i-- > 0;) {
        graph->nodes[zone->routes[i]->destination].mention = 2 * i + 1;
        graph->nodes[zone->routes[i]->source].mention = 2 * i;
    }
}

static bool is_edge(const struct declared_route *route)
{
    return route->source != route->destination;
}

static void sort_edges(struct graph *graph, const struct zone *zone)
{
    for (size_t i = 0; i < zone->route_count; i++)
        graph->nodes[zone->routes[i]->source].first_edge += is_edge(zone->routes[i]);
    for (uint32_t i = 0; i < graph->node_count; i++)
        graph->nodes[i + 1].first_edge += graph->nodes[i].first_edge;
    for (size_t i = 0; i < zone->route_count; i++)
        if (is_edge(zone->routes[i]))
            graph->edges[--graph->nodes[zone->routes[i]->source].first_edge] = zone->routes[i];
}

struct graph *graph_create(const struct zone *zone)
{
    struct graph *graph = allocate_zeroed(1, sizeof *graph);
    uint32_t count = zone->point_count;
    uint32_t affordable = MOST_CACHED_ARRIVALS / (count + 1) + 1;

    graph->is_floyd = zone->routing == ROUTING_FLOYD;
    graph->node_count = count;
    graph->tree_count = count < affordable ? count : affordable;
    graph->nodes = allocate_zeroed(count + 1, sizeof *graph->nodes);
    graph->edges = allocate(zone->route_count, sizeof(struct declared_route *));
    graph->steps = allocate(count, sizeof(struct declared_route *));
    graph->trees = allocate_zeroed(graph->tree_count, sizeof(struct tree *));
    number_mentions(graph, zone);
    sort_edges(graph, zone);
    return graph;
}

void graph_destroy(struct graph *graph)
{
    if (!graph)
        return;
    for (uint32_t i = 0; i < graph->tree_count; i++)
        free(graph->trees[i]);
    free(graph->trees);
    free(graph->steps);
    free(graph->edges);
    free(graph->nodes);
    free(graph);
}

/* Whether a chain whose last stop is `stop` beats an equally short one that comes by `rival`. */
static bool wins_tie(const struct graph *graph, uint32_t source, uint32_t stop, uint32_t rival)
{
    const struct node *nodes = graph->nodes;
    bool wins = false;

    if (rival == source)
        return false;
    if (!graph->is_floyd)
        return nodes[stop].cost == nodes[rival].cost && nodes[stop].mention < nodes[rival].mention;
    while (stop != rival) {
        wins = rival < stop;
        if (wins)
            rival = nodes[rival].higher;
        else
            stop = nodes[stop].higher;
    }
    return wins;
}

static uint32_t higher_stop(const struct graph *graph, const struct tree *tree, uint32_t node)
{
    uint32_t stop = graph->edges[tree->arrival[node]]->source;

    if (stop == tree->source)
        return NOWHERE;
    while (stop < node)
        stop = graph->nodes[stop].higher;
    return stop;
}

static void expand(struct graph *graph, struct tree *tree, struct heap *frontier, uint32_t stop)
{
    struct node *nodes = graph->nodes;

    for (uint32_t edge = nodes[stop].first_edge; edge < nodes[stop + 1].first_edge; edge++) {
        uint32_t next = graph->edges[edge]->destination;
        double cost = nodes[stop].cost + (double)graph->edges[edge]->count;

        if (cost < nodes[next].cost) {
            nodes[next].cost = cost;
            tree->arrival[next] = edge;
            heap_set(frontier, &nodes[next].in_frontier, cost);
        } else if (cost == nodes[next].cost &&
                   wins_tie(graph, tree->source, stop, graph->edges[tree->arrival[next]]->source)) {
            tree->arrival[next] = edge;
        }
    }
}

static void grow(struct graph *graph, struct tree *tree, uint32_t source)
{
    struct heap frontier = {0};

    tree->source = source;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->nodes[i].cost = i == source ? 0 : INFINITY;
        tree->arrival[i] = NOWHERE;
    }
    expand(graph, tree, &frontier, source);
    while (frontier.count > 0) {
        struct node *node = CONTAINER_OF(heap_pop(&frontier), struct node, in_frontier);
        uint32_t stop = (uint32_t)(node - graph->nodes);
        node->higher = higher_stop(graph, tree, stop);
        expand(graph, tree, &frontier, stop);
    }
    heap_destroy(&frontier);
}

static const struct tree *tree_from(struct graph *graph, uint32_t source)
{
    struct tree **slot = &graph->trees[source % graph->tree_count];

    if (*slot && (*slot)->source == source)
        return *slot;
    if (!*slot)
        *slot = allocate(1, sizeof **slot + graph->node_count * sizeof(uint32_t));
    grow(graph, *slot, source);
    return *slot;
}

size_t graph_search(struct graph *graph, uint32_t source, uint32_t destination,
                    const struct declared_route *const **steps)
{
    const struct node *start = &graph->nodes[source];
    /* The hosts of one switch, which have no other way out, share the switch's tree. */
    bool has_one_exit = start[1].first_edge - start->first_edge == 1;
    uint32_t root = has_one_exit ? graph->edges[start->first_edge]->destination : source;
    const struct tree *tree = tree_from(graph, root);
    size_t count = 0;

    for (uint32_t at = destination; at != root; at = graph->steps[count++]->source) {
        if (tree->arrival[at] == NOWHERE)
            return 0;
        graph->steps[count] = graph->edges[tree->arrival[at]];
    }
    if (has_one_exit)
        graph->steps[count++] = graph->edges[start->first_edge];
    *steps = graph->steps;
    return count;
}
