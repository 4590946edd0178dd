/*
 * Bursts that run side by side share this machine's memory, caches and power. Now and then one runs
 * alone, and is compared with the same rank's bursts from the same place, before and after.
 */
#ifndef ORRERY_WORKERS_SLOWDOWN_H
#define ORRERY_WORKERS_SLOWDOWN_H

#include "compute/pace/ratios.h"

#include <stdbool.h>
#include <stddef.h>

/* That of one place. Zero knows of none. */
struct slowdown {
    float excess; /* the share by which bursts in company are longer */
    unsigned solo_count;
    struct ratios ratios;
};

void slowdown_note_pair(struct slowdown *slowdown, double in_company, double alone);

/* Whether it has had too few pairs for an excess of 0 to mean anything. */
bool slowdown_is_open(const struct slowdown *slowdown);

/* Whether it has had enough, and they show only that the lengths of its bursts vary. */
bool slowdown_is_unknowable(const struct slowdown *slowdown);

/* Whether a burst of about that length should run alone, which keeps the other workers idle. */
bool slowdown_wants_solo(const struct slowdown *slowdown, double seconds);

/* Once one is planned. */
void slowdown_count_solo(struct slowdown *slowdown, double seconds, size_t worker_count);

#endif
