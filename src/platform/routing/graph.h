/* The shortest chains of a zone's declared routes, by their number of links. */
#ifndef ORRERY_PLATFORM_ROUTING_GRAPH_H
#define ORRERY_PLATFORM_ROUTING_GRAPH_H

#include "platform/structure.h"

/* Ties are broken as the zone's routing does: Floyd's and Dijkstra's differ. */
struct graph *graph_create(const struct zone *zone);
void graph_destroy(struct graph *graph);

/*
 * The routes that lead from one point to another, the last one first. They are valid until the next
 * search of this graph. Returns their number, which is 0 if there is no way.
 */
size_t graph_search(struct graph *graph, uint32_t source, uint32_t destination,
                    const struct declared_route *const **steps);

#endif
