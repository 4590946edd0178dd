/* Which host each rank runs on. */
#ifndef ORRERY_PLATFORM_PLACEMENT_PLACEMENT_H
#define ORRERY_PLATFORM_PLACEMENT_PLACEMENT_H

#include "platform/platform.h"

struct placement {
    const struct platform *platform;
    size_t rank_count;
    uint32_t *hosts;       /* by rank */
    struct dealer *dealer; /* where the order has got to */
};

/*
 * Loads the platform, applies its <config>, finishes the settings and places the ranks. Call it
 * once, after settings_import(). It stops the job at bad input.
 */
struct placement placement_from_settings(void);

/* The host of one more rank, in the same order. It leaves `rank_count` and `hosts` alone. */
uint32_t placement_next_host(struct placement *placement);

void placement_destroy(struct placement *placement);

#endif
