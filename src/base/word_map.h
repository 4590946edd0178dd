/*
 * A hash map from words other than 0, such as addresses, to pointers. It allocates nothing for a
 * key, and so suits what each message needs. Zero is an empty map.
 */
#ifndef ORRERY_BASE_WORD_MAP_H
#define ORRERY_BASE_WORD_MAP_H

#include "base/compiler.h"
#include "base/map.h"

struct word_entry {
    uint64_t key; /* 0 in a free entry */
    void *value;
};

struct word_map {
    struct word_entry *entries;
    size_t count, capacity; /* a power of two, and at least twice the count */
};

COLD void word_map_grow(struct word_map *map);
void word_map_close_gap(struct word_map *map, size_t gap);
void word_map_destroy(struct word_map *map);

/* The key's entry, or the free one that it would get. */
static inline struct word_entry *word_map_seek(const struct word_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t place = hash_word(key) & mask;

    while (map->entries[place].key != key && map->entries[place].key != 0)
        place = (place + 1) & mask;
    return &map->entries[place];
}

/* Asks the cache for the entry at which a search for the key starts. */
static ALWAYS_INLINE void word_map_prefetch(const struct word_map *map, uint64_t key)
{
    if (map->entries)
        __builtin_prefetch(&map->entries[hash_word(key) & (map->capacity - 1)]);
}

/* NULL when the key is absent. */
static inline void *word_map_get(const struct word_map *map, uint64_t key)
{
    return map->count > 0 ? word_map_seek(map, key)->value : NULL;
}

/* Where the key's value is kept: NULL for a new key. Valid until any key is added or removed. */
static inline void **word_map_slot(struct word_map *map, uint64_t key)
{
    if (UNLIKELY(2 * map->count >= map->capacity))
        word_map_grow(map);

    struct word_entry *entry = word_map_seek(map, key);
    map->count += entry->key == 0;
    entry->key = key;
    return &entry->value;
}

/* Returns the value that the key had, or NULL. */
static inline void *word_map_remove(struct word_map *map, uint64_t key)
{
    struct word_entry *entry = map->count > 0 ? word_map_seek(map, key) : NULL;

    if (!entry || entry->key == 0)
        return NULL;

    void *value = entry->value;
    word_map_close_gap(map, (size_t)(entry - map->entries));
    return value;
}

#endif
