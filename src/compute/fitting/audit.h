/*
 * Ranks share their samples, but a cost may depend on data that no argument shows. So each rank
 * runs a call now and then, and one that keeps differing from the shared cost is sampled apart.
 */
#ifndef ORRERY_COMPUTE_FITTING_AUDIT_H
#define ORRERY_COMPUTE_FITTING_AUDIT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LONGEST_AUDIT = 4
};

/* Of one rank. Zero is due at once. */
struct audit {
    uint64_t due_at, first_call;
    double first_sample;
    double ratios[LONGEST_AUDIT]; /* of its samples to the shared cost */
    int count;
};

/* How one rank's cost varies from call to call. It is the same for all. */
struct jitter {
    double sum, count;
};

enum verdict {
    VERDICT_OPEN,
    VERDICT_ALIKE,
    VERDICT_APART
};

enum verdict audit_add(struct audit *audit, struct jitter *jitter, double ratio);

/* Whether one sample with this ratio to a cost shows the rank to have that cost. */
bool audit_agrees(const struct jitter *jitter, double ratio);

/* The rank's cost as a multiple of the shared one. */
double audit_ratio(const struct audit *audit);

/* The next is due at the same call on every rank, some time after that one. */
void audit_close(struct audit *audit, uint64_t call);

#endif
