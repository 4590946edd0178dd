#include "compute/preview/overlay.h"

#include "base/memory.h"
#include "compute/decoder.h"
#include "compute/preview/cache_lines.h"

#include <string.h>
#include <sys/param.h>

enum {
    LINES_FOR_A_KNOWN_PAGE = 8
};

struct known_page {
    uintptr_t number; /* plus one */
    enum line_state state;
};

struct overlay overlay_create(size_t capacity)
{
    return (struct overlay){
        .capacity = capacity,
        .lines = reserve_zeroed(capacity, sizeof(struct used_line)),
        .slots = reserve_zeroed(capacity, sizeof(struct used_line *)),
        .copies = reserve_zeroed(capacity, CACHE_LINE),
        .pages = reserve_zeroed(capacity / LINES_FOR_A_KNOWN_PAGE, sizeof(struct known_page))};
}

/* Neighbours stay together, which spares this machine's caches. */
static struct used_line **slot_of(const struct overlay *self, uintptr_t address)
{
    const uintptr_t odd_stride = 40503;

    return &self->slots[(address / CACHE_LINE + (address >> 16) * odd_stride) &
                        (self->capacity - 1)];
}

static struct known_page *page_of(const struct overlay *self, uintptr_t address)
{
    return &self->pages[address / SMALL_PAGE & (self->capacity / LINES_FOR_A_KNOWN_PAGE - 1)];
}

void overlay_clear(struct overlay *self)
{
    for (size_t i = 0; i < self->line_count; i++) {
        *slot_of(self, self->lines[i].address) = NULL;
        page_of(self, self->lines[i].address)->number = 0;
    }
    self->line_count = self->copy_count = self->date = 0;
    self->fault = OVERLAY_WORKS;
}

/* NULL if there is no room. */
static ALWAYS_INLINE struct used_line *use_line(struct overlay *self, uintptr_t address,
                                                bool is_written)
{
    uintptr_t start = address & -(uintptr_t)CACHE_LINE;
    struct used_line **slot = slot_of(self, start);
    struct used_line *line = *slot;

    while (line && line->address != start)
        line = line->next_in_slot;
    if (!line && self->line_count == self->capacity) {
        self->fault = OVERLAY_IS_FULL;
        return NULL;
    }
    if (!line) {
        line = &self->lines[self->line_count++];
        *line = (struct used_line){.address = start,
                                   .next_in_slot = *slot,
                                   .first_use = self->date,
                                   .is_read = !is_written};
        *slot = line;
    }
    line->last_use = self->date;
    line->is_written |= is_written;
    return line;
}

/* Of so many bytes, those in the first line. */
static size_t part_in_line(uintptr_t address, size_t size)
{
    return MIN(size, CACHE_LINE - address % CACHE_LINE);
}

static uint64_t bits_of(uintptr_t address, size_t size)
{
    return (size < CACHE_LINE ? (UINT64_C(1) << size) - 1 : UINT64_MAX) << address % CACHE_LINE;
}

/* A line half a page away shows whether the page is cached: no prefetcher has been there yet. */
static enum line_state state_of_page(const struct overlay *self, uintptr_t address)
{
    if (!self->snapshot)
        return line_state(address ^ SMALL_PAGE / 2);
    return decoder_may_read(address) ? LINE_USED : LINE_UNREADABLE;
}

static bool fetch(const struct overlay *self, struct used_line *line)
{
    struct known_page *page = page_of(self, line->address);

    if (page->number != line->address / SMALL_PAGE + 1)
        *page =
            (struct known_page){line->address / SMALL_PAGE + 1, state_of_page(self, line->address)};
    line->is_fetched = page->state != LINE_UNREADABLE;
    line->was_cold = page->state == LINE_UNUSED;
    return line->is_fetched;
}

/* The library's function is too slow for a word, and a sanitizer's would object. */
static ALWAYS_INLINE UNSANITIZED void copy_few(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t done = 0;

    for (; done + 8 <= size; done += 8)
        __builtin_memcpy(to + done, from + done, 8);
    for (; done + 4 <= size; done += 4)
        __builtin_memcpy(to + done, from + done, 4);
    for (; done < size; done++)
        to[done] = ((const volatile uint8_t *)from)[done];
}

UNSANITIZED void snapshot_take(struct snapshot *snapshot, uintptr_t address)
{
    snapshot->address = address & -(uintptr_t)CACHE_LINE;
    for (snapshot->size = 0; snapshot->size < SNAPSHOT_BYTES; snapshot->size += CACHE_LINE) {
        uintptr_t line = snapshot->address + snapshot->size;

        if ((snapshot->size == 0 || line % SMALL_PAGE == 0) && !decoder_may_read(line))
            return;
        copy_few(snapshot->bytes + snapshot->size, (const uint8_t *)line, CACHE_LINE);
    }
}

static const uint8_t *source_of(const struct overlay *self, uintptr_t address)
{
    const struct snapshot *snapshot = self->snapshot;

    if (snapshot && address - snapshot->address < snapshot->size)
        return snapshot->bytes + (address - snapshot->address);
    return (const uint8_t *)address;
}

static UNSANITIZED void load_part(struct overlay *self, uintptr_t address, size_t size,
                                  uint8_t *value)
{
    struct used_line *line = use_line(self, address, false);
    uint64_t wanted = bits_of(address, size);
    size_t offset = address % CACHE_LINE;

    if (!line)
        return;
    if (line->unknown & wanted) {
        self->fault = OVERLAY_LACKS_VALUE;
    } else if ((line->stored & wanted) == wanted) {
        copy_few(value, line->copy + offset, size);
    } else if (line->is_fetched || fetch(self, line)) {
        copy_few(value, source_of(self, address), size);
        for (uint64_t left = line->stored & wanted; left; left &= left - 1)
            value[__builtin_ctzll(left) - offset] = line->copy[__builtin_ctzll(left)];
    } else {
        self->fault = OVERLAY_LACKS_PAGE;
    }
}

void overlay_load(struct overlay *self, uintptr_t address, size_t size, void *value)
{
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = part_in_line(address + done, size - done);
        load_part(self, address + done, part, (uint8_t *)value + done);
    }
}

static UNSANITIZED void store_part(struct overlay *self, uintptr_t address, size_t size,
                                   const uint8_t *value)
{
    struct used_line *line = use_line(self, address, true);

    if (!line)
        return;
    if (!line->copy)
        line->copy = self->copies[self->copy_count++];
    line->stored |= bits_of(address, size);
    line->unknown &= ~bits_of(address, size);
    copy_few(line->copy + address % CACHE_LINE, value, size);
}

void overlay_store(struct overlay *self, uintptr_t address, size_t size, const void *value)
{
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = part_in_line(address + done, size - done);
        store_part(self, address + done, part, (const uint8_t *)value + done);
    }
}

void overlay_touch(struct overlay *self, uintptr_t address, size_t size, bool is_written)
{
    for (size_t done = 0, part = 0; done < size; done += part) {
        struct used_line *line = use_line(self, address + done, is_written);

        part = part_in_line(address + done, size - done);
        if (line && is_written)
            line->unknown |= bits_of(address + done, part);
    }
}

void overlay_cool(const struct overlay *self)
{
    for (size_t i = 0; i < self->line_count; i++)
        if (self->lines[i].was_cold)
            line_drop_soon(self->lines[i].address);
}
