/* A growing list of things that must not move. Zero is an empty one. */
#ifndef ORRERY_OBSERVE_ANALYSIS_ROSTER_H
#define ORRERY_OBSERVE_ANALYSIS_ROSTER_H

#include <stddef.h>

struct roster {
    void **items;
    size_t count, capacity;
};

/* Returns the item. */
void *roster_add(struct roster *roster, void *item);

/* Heaviest first. Items of one weight keep their order. */
void roster_sort(struct roster *roster, double (*weight)(const void *item));

#endif
