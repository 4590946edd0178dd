#include "base/heap.h"

#include "base/memory.h"

#include <string.h>
#include <sys/param.h>

static void put(struct heap *heap, uint32_t index, struct heap_entry entry)
{
    heap->entries[index] = entry;
    entry.node->place = index + 1;
}

static inline uint32_t least_child(const struct heap *heap, uint32_t first)
{
    const struct heap_entry *entries = heap->entries;

    if (heap->count - first >= HEAP_ARITY) {
        const struct heap_entry *four = entries + first;
        uint32_t left = four[1].key < four[0].key;
        uint32_t right = 2 + (four[3].key < four[2].key);
        /* As arithmetic, since no branch on it could be predicted, and with no second load. */
        uint32_t takes_right = MIN(four[2].key, four[3].key) < MIN(four[0].key, four[1].key);
        return first + (left ^ ((left ^ right) & -takes_right));
    }
    uint32_t least = first;
    for (uint32_t child = first + 1; child < heap->count; child++)
        least = entries[child].key < entries[least].key ? child : least;
    return least;
}

/* Moves the hole at `index` down to where `entry` belongs, and fills it. */
static inline void sink(struct heap *heap, uint32_t index, struct heap_entry entry)
{
    while ((uint64_t)index * HEAP_ARITY + 1 < heap->count) {
        uint32_t child = least_child(heap, index * HEAP_ARITY + 1);
        if (heap->entries[child].key >= entry.key)
            break;
        put(heap, index, heap->entries[child]);
        index = child;
    }
    put(heap, index, entry);
}

static void settle(struct heap *heap, uint32_t index, struct heap_entry entry)
{
    sink(heap, heap_rise(heap, index, entry.key), entry);
}

void heap_grow(struct heap *heap)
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
    if (heap_holds(node))
        settle(heap, node->place - 1, (struct heap_entry){key, node});
    else
        heap_add(heap, node, key);
}

void heap_remove(struct heap *heap, struct heap_node *node)
{
    uint32_t index = node->place - 1;

    node->place = 0;
    if (index != --heap->count)
        settle(heap, index, heap->entries[heap->count]);
}

/* The last entry mostly belongs near the bottom, and a descent that never stops is foreseeable. */
void heap_fill_top(struct heap *heap)
{
    struct heap_entry last = heap->entries[heap->count];
    uint32_t index = 0;

    while ((uint64_t)index * HEAP_ARITY + 1 < heap->count) {
        uint32_t child = least_child(heap, index * HEAP_ARITY + 1);

        put(heap, index, heap->entries[child]);
        index = child;
    }
    put(heap, heap_rise(heap, index, last.key), last);
}

void heap_destroy(struct heap *heap)
{
    if (heap->entries)
        pool_give(heap->entries, heap->capacity * sizeof *heap->entries);
    *heap = (struct heap){0};
}
