#include "base/word_map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64
};

void word_map_grow(struct word_map *map)
{
    struct word_map old = *map;

    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    /* Not calloc(), whose fresh pages would be read first. */
    map->entries = allocate(map->capacity, sizeof *map->entries);
    memset(map->entries, 0, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *word_map_seek(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

/* A search stops at a free entry, so those that were pushed past this one move back. */
void word_map_close_gap(struct word_map *map, size_t gap)
{
    size_t mask = map->capacity - 1;

    for (size_t next = (gap + 1) & mask; map->entries[next].key; next = (next + 1) & mask) {
        size_t pushed_by = (next - hash_word(map->entries[next].key)) & mask;

        if (pushed_by >= ((next - gap) & mask)) {
            map->entries[gap] = map->entries[next];
            gap = next;
        }
    }
    map->entries[gap] = (struct word_entry){0};
    map->count--;
}

void word_map_destroy(struct word_map *map)
{
    free(map->entries);
    *map = (struct word_map){0};
}
