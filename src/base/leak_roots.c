#include "base/leak_roots.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

__attribute__((weak, visibility("default"))) void __lsan_register_root_region(const void *start,
                                                                              size_t bytes);

enum {
    PAGES_PER_ROOT = 4096
};

struct mapping {
    char *start;
    size_t bytes;
    struct mapping *next;
};

static struct mapping *_Atomic mappings;

/* Reading gigabytes that were never touched would take seconds. */
static void declare_if_touched(char *start, size_t bytes)
{
    unsigned char is_resident[PAGES_PER_ROOT];
    size_t page = (size_t)getpagesize();
    size_t pages = howmany(bytes, page);

    if (mincore(start, bytes, is_resident) == 0)
        while (pages > 0 && !(is_resident[pages - 1] & 1))
            pages--;
    if (pages > 0)
        __lsan_register_root_region(start, pages * page);
}

/* Destructors run before the sanitizer's own exit handler. */
__attribute__((destructor)) static void declare_roots(void)
{
    size_t step = PAGES_PER_ROOT * (size_t)getpagesize();

    for (const struct mapping *mapping = mappings; mapping; mapping = mapping->next)
        for (size_t done = 0; done < mapping->bytes; done += step)
            declare_if_touched(mapping->start + done, MIN(step, mapping->bytes - done));
}

void leak_roots_note(void *start, size_t bytes)
{
    if (!__lsan_register_root_region)
        return;

    struct mapping *mapping = duplicate(&(struct mapping){start, bytes, NULL}, 1, sizeof *mapping);
    mapping->next = atomic_exchange(&mappings, mapping);
}
