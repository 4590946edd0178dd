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

    /* The pairs of the present recess. A loss is what a burst took more in company. */
    struct recess_tally {
        float count, alone, loss, squared_losses;
    } tally;
    bool is_from_recess; /* solos are then of no more use */
    float mean_loss;     /* the excess that recesses show, which may be negative */
    float arrears;       /* the share of its bursts until then that was charged too much */
};

void slowdown_note_pair(struct slowdown *slowdown, double in_company, double alone);

/* Returns whether it is the first pair, after which the recess must be ended for this place. */
bool slowdown_note_in_recess(struct slowdown *slowdown, double in_company, double alone);
void slowdown_end_recess(struct slowdown *slowdown);

/* Whether it has had too few pairs for an excess of 0 to mean anything. */
bool slowdown_is_open(const struct slowdown *slowdown);

/* Whether it has had enough, and they show only that the lengths of its bursts vary. */
bool slowdown_is_unknowable(const struct slowdown *slowdown);

/* Whether a burst of about that length should run alone, which keeps the other workers idle. */
bool slowdown_wants_solo(const struct slowdown *slowdown, double seconds);

/* Once one is planned. */
void slowdown_count_solo(struct slowdown *slowdown, double seconds, size_t worker_count);

#endif
