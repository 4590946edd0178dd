/* A min-heap of intrusive nodes, any of which can be moved or removed. Zero is an empty heap. */
#ifndef ORRERY_BASE_HEAP_H
#define ORRERY_BASE_HEAP_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Zero is a node that is in no heap. */
struct heap_node {
    uint32_t place; /* index + 1 */
};

struct heap_entry {
    double key;
    struct heap_node *node;
};

struct heap {
    struct heap_entry *entries;
    uint32_t count, capacity;
};

static inline bool heap_holds(const struct heap_node *node)
{
    return node->place != 0;
}

static inline double heap_least_key(const struct heap *heap)
{
    return heap->count ? heap->entries[0].key : INFINITY;
}

static inline double heap_key_of(const struct heap *heap, const struct heap_node *node)
{
    return heap->entries[node->place - 1].key;
}

/* Adds the node or changes its key. The order of equal keys depends only on the calls made. */
void heap_set(struct heap *heap, struct heap_node *node, double key);
void heap_remove(struct heap *heap, struct heap_node *node);
struct heap_node *heap_pop(struct heap *heap);
void heap_destroy(struct heap *heap);

#endif
