#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>

struct map_entry {
    struct map_entry *next;
    void *value;
    uint64_t hash;
    size_t length;
    unsigned char key[];
};

static uint64_t hash_bytes(const unsigned char *bytes, size_t length)
{
    uint64_t hash = length;
    size_t at = 0;

    for (uint64_t word = 0; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = hash_word(hash + word);
    }
    if (at < length) {
        uint64_t rest = 0;

        for (size_t i = length; i > at; i--)
            rest = rest << 8 | bytes[i - 1];
        hash = hash_word(hash + rest);
    }
    return hash_word(hash);
}

/* The link that points to the key's entry, or the NULL that ends its bucket. */
static struct map_entry **find(const struct map *map, uint64_t hash, const void *key, size_t length)
{
    struct map_entry **link = &map->buckets[hash & (map->bucket_count - 1)];

    for (; *link; link = &(*link)->next) {
        const struct map_entry *entry = *link;
        if (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0)
            break;
    }
    return link;
}

static void grow(struct map *map)
{
    size_t bucket_count = map->bucket_count ? 2 * map->bucket_count : 4;
    struct map_entry **buckets = allocate_zeroed(bucket_count, sizeof *buckets);

    for (size_t i = 0; i < map->bucket_count; i++) {
        while (map->buckets[i]) {
            struct map_entry *entry = map->buckets[i];
            map->buckets[i] = entry->next;
            entry->next = buckets[entry->hash & (bucket_count - 1)];
            buckets[entry->hash & (bucket_count - 1)] = entry;
        }
    }
    free(map->buckets);
    map->buckets = buckets;
    map->bucket_count = bucket_count;
}

void *map_get(const struct map *map, const void *key, size_t length)
{
    if (map->count == 0)
        return NULL;
    const struct map_entry *entry = *find(map, hash_bytes(key, length), key, length);
    return entry ? entry->value : NULL;
}

void **map_slot(struct map *map, const void *key, size_t length)
{
    if (map->count == map->bucket_count)
        grow(map);

    uint64_t hash = hash_bytes(key, length);
    struct map_entry **link = find(map, hash, key, length);
    if (!*link) {
        *link = allocate(1, sizeof **link + length);
        **link = (struct map_entry){.hash = hash, .length = length};
        memcpy((*link)->key, key, length);
        map->count++;
    }
    return &(*link)->value;
}

void *map_remove(struct map *map, const void *key, size_t length)
{
    if (map->count == 0)
        return NULL;

    struct map_entry **link = find(map, hash_bytes(key, length), key, length);
    struct map_entry *entry = *link;
    if (!entry)
        return NULL;
    void *value = entry->value;
    *link = entry->next;
    map->count--;
    free(entry);
    return value;
}

void map_destroy(struct map *map, void (*release)(void *value))
{
    for (size_t i = 0; i < map->bucket_count; i++) {
        while (map->buckets[i]) {
            struct map_entry *entry = map->buckets[i];
            map->buckets[i] = entry->next;
            if (release)
                release(entry->value);
            free(entry);
        }
    }
    free(map->buckets);
    *map = (struct map){0};
}

void map_each(const struct map *map, void (*visit)(void *value))
{
    for (size_t i = 0; i < map->bucket_count; i++)
        for (const struct map_entry *entry = map->buckets[i]; entry; entry = entry->next)
            visit(entry->value);
}
