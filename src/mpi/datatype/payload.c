/*
 * Benchmarks and skeletons of programs send buffers that they have hardly filled. Until a page is
 * written, it is the kernel's one page of zeros. To compare two such takes a fifth of the time of a
 * copy, and spares the receiver a page of memory.
 */
#include "mpi/datatype/payload.h"

#include "base/map.h"
#include "base/memory.h"
#include "compute/sampling/report.h"
#include "process/image/bytes.h"
#include "process/process.h"
#include "settings/settings.h"

#include <errno.h>
#include <sys/mman.h>

enum {
    /* A header may come before the zeros. After this many pages of data, all is taken for data. */
    MOST_WRITTEN_IN_A_ROW = 2,
    LEAST_SEARCHED_FOR_ZEROS = 8 << 10,
    LEAST_MAPPED_AT_ONCE = 12 << 10,
    REMEMBERED_BUFFERS = 1 << 13,
    /* If every rank has a payload like the one at hand, and they exceed this, it is not cached. */
    MOST_BYTES_IN_CACHE = 512 << 10,
    SECOND_LEVEL_CACHE = 2 /* as __builtin_prefetch() calls it */
};

/* A burst would find its data faster than in a real run, or pay for the page that we left out. */
static bool is_anything_measured(void)
{
    return settings.simulate_computation || sample_report_has_sites();
}

static bool overlap(const char *to, const char *from, size_t size)
{
    return (uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size;
}

static bool is_zero(const char *bytes, size_t size)
{
    static const char zeros[COMPARED_AT_ONCE];

    return memcmp(bytes, zeros, size) == 0;
}

/* One system call spares a fault for each page. A buffer that is sent again needs none. */
static void map_for_reading(const char *start, size_t size)
{
    static struct range mapped[REMEMBERED_BUFFERS];
    struct range wanted = {page_below((uintptr_t)start), (uintptr_t)start + size};
    struct range *known = &mapped[hash_word(wanted.start) % REMEMBERED_BUFFERS];
    int own_errno = errno;

    if (known->start != wanted.start)
        *known = (struct range){wanted.start, wanted.start};
    if (wanted.end < known->end + LEAST_MAPPED_AT_ONCE)
        return;
    madvise((void *)known->end, wanted.end - known->end, MADV_POPULATE_READ);
    known->end = page_above(wanted.end);
    errno = own_errno;
}

static void copy_sparing_zeros(char *to, const char *from, size_t size)
{
    bool may_skip = !is_anything_measured() && bytes_may_be_compared && !overlap(to, from, size);
    bool has_skipped = false;
    bool is_mapped = false;
    int written = 0;

    while (may_skip && size > 0 && written < MOST_WRITTEN_IN_A_ROW) {
        size_t part = MIN(size, COMPARED_AT_ONCE - (uintptr_t)to % COMPARED_AT_ONCE);

        /* To read a new page and then write it takes two faults, so the source is asked first. */
        has_skipped = (has_skipped || is_zero(from, part)) && memcmp(to, from, part) == 0;
        written = has_skipped ? 0 : written + 1;
        if (!has_skipped)
            memcpy(to, from, part);
        to += part;
        from += part;
        size -= part;
        if (has_skipped && !is_mapped && size >= LEAST_MAPPED_AT_ONCE) {
            map_for_reading(from, size);
            map_for_reading(to, size);
            is_mapped = true;
        }
    }
    memmove(to, from, size);
}

/* A page or so is too little for the processor to fetch ahead by itself. */
static ALWAYS_INLINE void prefetch_both(const char *to, const char *from, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch(to + at, 0, SECOND_LEVEL_CACHE);
        __builtin_prefetch(from + at, 0, SECOND_LEVEL_CACHE);
    }
}

void payload_copy_large(char *to, const char *from, size_t size)
{
    if (size >= LEAST_SEARCHED_FOR_ZEROS) {
        copy_sparing_zeros(to, from, size);
        return;
    }
    if (size * process_count() > MOST_BYTES_IN_CACHE)
        prefetch_both(to, from, size);
    memmove(to, from, size);
}
