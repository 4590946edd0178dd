/* The lines that one rank uses in a turn of its loop. There is one such set at a time. */
#ifndef ORRERY_COMPUTE_WARMING_WORKING_SET_H
#define ORRERY_COMPUTE_WARMING_WORKING_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* About so many seconds of a preview list those of one second of a burst. */
#define LISTING_SLOWDOWN 60

/* False if this machine cannot list them. Call it before the others; it may be called again. */
bool working_set_works(void);

void working_set_clear(void);

enum listing {
    LISTING_WHOLE,
    LISTING_CUT_SHORT,
    /* Only the preview is told this, as it starts here. Go straight to the program: a clock would
     * end it. */
    LISTING_IS_PREVIEWED
};

/* As the last thing before the program runs: adds the lines of its burst, for up to so many
 * seconds. */
enum listing working_set_add_burst(double most_seconds);

size_t working_set_bytes(void);

/* An address in each. */
const uintptr_t *working_set_lines(void);

/* Brings them into this machine's caches. */
void working_set_fetch(void);

#endif
