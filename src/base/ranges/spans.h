/* A set of ranges of addresses, which may overlap. Zero is an empty set. Each step is O(log n). */
#ifndef ORRERY_BASE_RANGES_SPANS_H
#define ORRERY_BASE_RANGES_SPANS_H

#include <stdbool.h>
#include <stdint.h>

/* Embedded in its owner, who sets the first two. */
struct span {
    uintptr_t low, high; /* the first address, and the one past the last */
    uintptr_t highest;   /* in its subtree */
    uint64_t serial;
    struct span *left, *right;
};

struct spans {
    struct span *root;
    uint64_t serials;
};

void spans_add(struct spans *spans, struct span *span);
void spans_remove(struct spans *spans, struct span *span);

typedef bool span_test(const struct span *span, const void *context);

/* The lowest that shares an address with the range, and passes the test if there is one. */
struct span *spans_find(const struct spans *spans, uintptr_t low, uintptr_t high, span_test *test,
                        const void *context);

#endif
