/*
 * The names of hosts and routers. They are kept as runs, such as n100.lan to n999.lan, so that a
 * cluster of any size takes a few records. Each name stands for a number, its node.
 */
#ifndef ORRERY_PLATFORM_NAMES_H
#define ORRERY_PLATFORM_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Consecutive numbers of the same width between one prefix and one suffix. */
struct name_run {
    char *first, *last;
    size_t length;
    size_t digits_at, digits; /* a lone name has no digits */
    uint32_t first_number, count;
    uint32_t first_node;
    long line; /* that declares it */
};

/* Zero is empty. */
struct names {
    struct name_run *runs; /* in the order of adding */
    size_t count, capacity;
    struct sorted_run *sorted;
};

void names_add(struct names *names, const char *name, uint32_t node, long line);
void names_add_range(struct names *names, const char *prefix, uint32_t first, uint32_t last,
                     const char *suffix, uint32_t first_node, long line);

/* Call it once, after the last addition. Stops the job at a name that `file` declares twice. */
void names_index(struct names *names, const char *file);
bool names_find(const struct names *names, const char *name, uint32_t *node);
void names_destroy(struct names *names);

void name_run_spell(const struct name_run *run, uint32_t offset, char *name, size_t size);

/* Goes through the nodes below `node_limit` in the order of their names, as strcmp() has it. */
struct name_order *name_order_start(const struct names *names, uint32_t node_limit);
bool name_order_next(struct name_order *order, uint32_t *node);
void name_order_destroy(struct name_order *order);

#endif
