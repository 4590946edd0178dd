#include "observe/journal/entries.h"

#include "observe/analysis/errands.h"
#include "observe/analysis/links.h"
#include "observe/analysis/messages.h"
#include "observe/analysis/threads.h"

#define READ_ENTRY(function, type)                                                                 \
    case ENTRY_##function:                                                                         \
        function(&((const struct entry_for_##function *)entry)->fact);                             \
        return sizeof(struct entry_for_##function);

/* Returns its size. */
static ALWAYS_INLINE size_t read_entry(const void *entry)
{
    switch (*(const enum entry_kind *)entry) {
        ENTRIES(READ_ENTRY)
    }
    __builtin_unreachable();
}

void entries_read(const char *start, const char *end)
{
    for (const char *next = start; next < end; next += read_entry(next))
        __builtin_prefetch(next + RELAY_BYTES_AHEAD);
}
