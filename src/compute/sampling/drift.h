/*
 * Follows the cost of a sampled block after its sampling has stopped. The block runs again at
 * widening intervals. The cost is taken to move in a straight line between two such checks, and
 * what the skipped visits were charged short or over is made up in the next ones.
 *
 * Visits are counted for each rank. Ranks that share a drift reuse the first one's checks, so each
 * is charged the same curve, however far apart they run.
 */
#ifndef ORRERY_COMPUTE_SAMPLING_DRIFT_H
#define ORRERY_COMPUTE_SAMPLING_DRIFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of one visit. They stay apart, as only the flops depend on the host that skips the block. */
struct cost {
    double flops, sleep;
};

/* What each visit before `end` is charged, unless an earlier span holds it. */
struct drift_span {
    uint64_t end;
    struct cost cost;
};

struct trend {
    double level, latest_sample, debt;
};

/* Zero is one that has not started. */
struct drift {
    struct drift_span *spans;
    size_t count, capacity;
    bool is_shared;
    bool is_fixed; /* the work is known to stay the same, and only this machine may change */
    uint64_t checks, latest_gap;
    struct trend flops, sleep;
};

/* How much a check may cost. */
struct drift_budget {
    double runs, visits; /* so far, by all the ranks that share the drift */
    size_t ranks;
};

/* For a rank whose next visit is the one numbered `visit`. Without checks, the cost stays. */
void drift_start(struct drift *drift, uint64_t visit, struct cost mean, struct drift_budget budget,
                 bool makes_checks);

/* NULL if that visit must run, as a check. */
const struct drift_span *drift_span_at(const struct drift *drift, uint64_t visit);

/* Returns how many visits the check stands for: none, if another rank made it first. */
uint64_t drift_check(struct drift *drift, uint64_t visit, struct cost sample,
                     struct drift_budget budget);

#endif
