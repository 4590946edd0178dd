/*
 * Carries pages of bytes from the simulation's thread to a reader, in order. The reader may have a
 * thread of its own, and this is all the state that the two change.
 */
#ifndef ORRERY_OBSERVE_JOURNAL_RELAY_H
#define ORRERY_OBSERVE_JOURNAL_RELAY_H

#include "base/compiler.h"

#include <stdbool.h>

enum {
    RELAY_LONGEST_WRITE = 128,
    RELAY_BYTES_AHEAD = 1024 /* that either side asks its cache for */
};

enum relay_pace {
    RELAY_AT_ONCE, /* each write is read before it returns */
    RELAY_BY_PAGES,
    RELAY_ON_THREAD /* which starts when the first page is full */
};

/* It is given whole writes. */
typedef void relay_reader(const char *start, const char *end);

struct relay_pen {
    _Alignas(CACHE_LINE) char *next; /* aligned as the sizes so far leave it */
    char *full_at;
};

extern __attribute__((visibility("hidden"))) struct relay_pen relay_pen;

void relay_start(relay_reader *reader, enum relay_pace pace);

void relay_turn_page(void);

/* That many bytes have been put at the pen. */
static ALWAYS_INLINE void relay_commit(size_t size)
{
    relay_pen.next += size;
    prefetch_from_other_core(relay_pen.next + RELAY_BYTES_AHEAD);
    if (UNLIKELY(relay_pen.next >= relay_pen.full_at))
        relay_turn_page();
}

/* Returns when all has been read. The reader has no thread after that. */
void relay_finish(void);

#endif
