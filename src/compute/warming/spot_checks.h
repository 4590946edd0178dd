/*
 * A fetch can cost more than its burst, and a trial takes several turns, for which samples are too
 * few. Where successive ranks' bursts are alike, a few that go without show sooner what it gains.
 */
#ifndef ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H
#define ORRERY_COMPUTE_WARMING_SPOT_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

/* Those of one place. Zero at first. */
struct spot_checks {
    float warm; /* the seconds of the latest burst that was fetched */
    /* Some are due if the one before was alike. Workers begin many bursts before one ends. */
    int due;
    /* A rank's first burst can hide a gain: it may touch new pages, or find what it has just made.
     */
    struct spot_outcomes {
        uint8_t count, alike, gains;
        float least_gain; /* seconds */
    } first, later;
};

/* In seconds. 0 unless they have shown one. */
double spot_checks_gain(const struct spot_checks *self);

bool spot_checks_show_no_gain(const struct spot_checks *self);

/* Of a burst that was fetched. */
void spot_checks_note_warm(struct spot_checks *self, double seconds);

/* For a burst that would be fetched. If true, it goes without, and is then concluded. */
bool spot_check_begin(struct spot_checks *self, bool may_be_first);

/* Returns the seconds that it seems to have lost. */
double spot_check_conclude(struct spot_checks *self, double seconds, bool may_be_first);

#endif
