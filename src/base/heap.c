#include "base/heap.h"

#include "base/memory.h"

#include <string.h>

/* Four children fill one cache line. */
enum {
    ARITY = 4
};

static void put(struct heap *heap, uint32_t index, struct heap_entry entry)
{
    heap->entries[index] = entry;
    entry.node->place = index + 1;
}

static uint32_t least_child(const struct heap *heap, uint32_t first)
{
    const struct heap_entry *entries = heap->entries;

    if (heap->count - first >= ARITY) {
        uint32_t left = first + (entries[first + 1].key < entries[first].key);
        uint32_t right = first + 2 + (entries[first + 3].key < entries[first + 2].key);
        return entries[right].key < entries[left].key ? right : left;
    }
    uint32_t least = first;
    for (uint32_t child = first + 1; child < heap->count; child++)
        least = entries[child].key < entries[least].key ? child : least;
    return least;
}

/* Moves the hole at `index` to where `entry` belongs, and fills it. */
static void settle(struct heap *heap, uint32_t index, struct heap_entry entry)
{
    while (index > 0 && entry.key < heap->entries[(index - 1) / ARITY].key) {
        put(heap, index, heap->entries[(index - 1) / ARITY]);
        index = (index - 1) / ARITY;
    }
    while ((uint64_t)index * ARITY + 1 < heap->count) {
        uint32_t child = least_child(heap, index * ARITY + 1);
        if (heap->entries[child].key >= entry.key)
            break;
        put(heap, index, heap->entries[child]);
        index = child;
    }
    put(heap, index, entry);
}

static void grow(struct heap *heap)
{
    uint32_t capacity = heap->capacity ? 2 * heap->capacity : 2;
    struct heap_entry *entries = pool_take(capacity * sizeof *entries);

    if (heap->entries) {
        memcpy(entries, heap->entries, heap->count * sizeof *entries);
        pool_give(heap->entries, heap->capacity * sizeof *entries);
    }
    heap->entries = entries;
    heap->capacity = capacity;
}

void heap_set(struct heap *heap, struct heap_node *node, double key)
{
    if (!heap_holds(node)) {
        if (heap->count == heap->capacity)
            grow(heap);
        node->place = ++heap->count;
    }
    settle(heap, node->place - 1, (struct heap_entry){key, node});
}

void heap_remove(struct heap *heap, struct heap_node *node)
{
    uint32_t index = node->place - 1;

    node->place = 0;
    if (index != --heap->count)
        settle(heap, index, heap->entries[heap->count]);
}

struct heap_node *heap_pop(struct heap *heap)
{
    struct heap_node *least = heap->entries[0].node;

    heap_remove(heap, least);
    return least;
}

void heap_destroy(struct heap *heap)
{
    if (heap->entries)
        pool_give(heap->entries, heap->capacity * sizeof *heap->entries);
    *heap = (struct heap){0};
}
