#include "compute/polling/footprint.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    WORD = sizeof(uint64_t),
    SLOTS_PER_WORD = 2
};

/* The bytes of a word that were read or written. */
struct known_word {
    uintptr_t address;
    uint64_t mask;
};

void footprint_open(struct footprint *footprint, size_t capacity)
{
    *footprint = (struct footprint){
        .inputs = allocate(capacity, sizeof *footprint->inputs),
        .known = allocate_zeroed(SLOTS_PER_WORD * capacity, sizeof *footprint->known),
        .capacity = capacity,
    };
}

static struct known_word *find_word(struct footprint *footprint, uintptr_t address)
{
    size_t slots = SLOTS_PER_WORD * footprint->capacity;
    size_t at = hash_word(address) % slots;

    while (footprint->known[at].mask && footprint->known[at].address != address)
        at = (at + 1) % slots;
    footprint->known_count += !footprint->known[at].mask;
    footprint->known[at].address = address;
    return &footprint->known[at];
}

/* The word may overlap a sanitizer's red zone. */
UNSANITIZED static uint64_t word_at(uintptr_t address)
{
    return *(const volatile uint64_t *)address;
}

static bool note(struct footprint *footprint, uintptr_t address, size_t size, bool is_read)
{
    uintptr_t end = address + size;

    for (uintptr_t word = address - address % WORD; word < end; word += WORD) {
        if (MAX(footprint->count, footprint->known_count) == footprint->capacity)
            return false;

        uint64_t mask = 0;
        uintptr_t first = MAX(word, address);
        memset((char *)&mask + (first - word), 0xff, MIN(word + WORD, end) - first);

        struct known_word *known = find_word(footprint, word);
        uint64_t fresh = mask & ~known->mask;
        known->mask |= mask;
        if (is_read && fresh)
            footprint->inputs[footprint->count++] = (struct input){word, fresh, word_at(word)};
    }
    return true;
}

bool footprint_read(struct footprint *footprint, uintptr_t address, size_t size)
{
    return note(footprint, address, size, true);
}

bool footprint_write(struct footprint *footprint, uintptr_t address, size_t size)
{
    return note(footprint, address, size, false);
}

void footprint_close(struct footprint *footprint)
{
    free(footprint->known);
    footprint->known = NULL;
    footprint->inputs =
        reallocate(footprint->inputs, MAX(footprint->count, 1), sizeof *footprint->inputs);
}

void footprint_destroy(struct footprint *footprint)
{
    free(footprint->known);
    free(footprint->inputs);
}

bool inputs_hold(const struct input *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((word_at(inputs[i].address) ^ inputs[i].value) & inputs[i].mask)
            return false;
    return true;
}
