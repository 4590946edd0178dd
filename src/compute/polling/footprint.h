/*
 * What some code has read before it wrote there, with the values that it found. While memory holds
 * those, the code would do the same again.
 */
#ifndef ORRERY_COMPUTE_POLLING_FOOTPRINT_H
#define ORRERY_COMPUTE_POLLING_FOOTPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of an aligned word. */
struct input {
    uintptr_t address;
    uint64_t mask, value;
};

struct footprint {
    struct input *inputs; /* in the order of their reading */
    size_t count;
    struct known_word *known; /* a hash table; NULL once closed */
    size_t known_count, capacity;
};

void footprint_open(struct footprint *footprint, size_t capacity);

/* These two suit a signal handler. They return false when the footprint is full. */
bool footprint_read(struct footprint *footprint, uintptr_t address, size_t size);
bool footprint_write(struct footprint *footprint, uintptr_t address, size_t size);

/* Keeps only the inputs. */
void footprint_close(struct footprint *footprint);
void footprint_destroy(struct footprint *footprint);

/* Stops at the first that differs, as the later ones may then be gone. */
bool inputs_hold(const struct input *inputs, size_t count);

#endif
