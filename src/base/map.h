/* A hash map from byte strings, which it copies, to pointers. Zero is an empty map. */
#ifndef ORRERY_BASE_MAP_H
#define ORRERY_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct map {
    struct map_entry **buckets;
    size_t bucket_count, count;
};

/* NULL when the key is absent. */
void *map_get(const struct map *map, const void *key, size_t length);

/* Where the key's value is kept: NULL for a new key. Valid until that key is removed. */
void **map_slot(struct map *map, const void *key, size_t length);

/* Returns the value that the key had, or NULL. */
void *map_remove(struct map *map, const void *key, size_t length);

/* In the order of the keys' hashes. */
void map_each(const struct map *map, void (*visit)(void *value));

/* `release`, if not NULL, is called on each value. */
void map_destroy(struct map *map, void (*release)(void *value));

static inline void *map_get_text(const struct map *map, const char *key)
{
    return map_get(map, key, strlen(key));
}

static inline void **map_slot_text(struct map *map, const char *key)
{
    return map_slot(map, key, strlen(key));
}

/* Fibonacci hashing, with the good high bits folded into the low ones. */
static inline uint64_t hash_word(uint64_t word)
{
    word = (word ^ (word >> 32)) * 0x9e3779b97f4a7c15U;
    return word ^ (word >> 32);
}

/* Its multiples, less their whole parts, fall evenly however many are taken. */
static const double GOLDEN_SECTION = 0.6180339887498949;

#endif
