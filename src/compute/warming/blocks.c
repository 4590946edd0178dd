#include "compute/warming/blocks.h"

#include <sys/param.h>

void blocks_add(struct blocks *self, struct range range)
{
    self->latest_serial++;
    if (self->count < MOST_BLOCKS)
        self->items[self->count++] = (struct block){range, self->latest_serial, 0};
}

void blocks_remove(struct blocks *self, uintptr_t start)
{
    for (unsigned i = 0; i < self->count; i++)
        if (self->items[i].range.start == start)
            self->items[i] = self->items[--self->count];
}

static size_t part_bytes(const struct block *self)
{
    return howmany(self->range.end - self->range.start, PARTS_OF_BLOCK);
}

bool block_note_use(struct block *self, uintptr_t address)
{
    if (!range_holds(self->range, address))
        return false;
    self->used_parts |= UINT64_C(1) << (address - self->range.start) / part_bytes(self);
    return true;
}

bool blocks_note_use(struct blocks *self, uintptr_t address)
{
    for (unsigned i = 0; i < self->count; i++)
        if (block_note_use(&self->items[i], address))
            return true;
    return false;
}

static uint64_t uses_of(const struct blocks *self, unsigned serial)
{
    for (unsigned i = 0; i < self->count; i++)
        if (self->items[i].serial == serial)
            return self->items[i].used_parts;
    return 0;
}

void blocks_copy_uses(struct blocks *self, const struct blocks *other)
{
    for (unsigned i = 0; i < self->count; i++)
        self->items[i].used_parts = uses_of(other, self->items[i].serial);
}

/* Moves past the parts that are, or are not, used. Returns the address that it comes to. */
static uintptr_t pass_over(const struct block *self, int *part, bool are_used)
{
    while (*part < PARTS_OF_BLOCK && (self->used_parts >> *part & 1) == are_used)
        ++*part;
    return MIN(self->range.start + (size_t)*part * part_bytes(self), self->range.end);
}

struct range block_next_used(const struct block *self, int *part)
{
    uintptr_t start = pass_over(self, part, false);

    return (struct range){start, pass_over(self, part, true)};
}
