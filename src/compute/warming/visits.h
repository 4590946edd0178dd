/* The places at which bursts are long, and whether it is known what cold caches cost there. */
#ifndef ORRERY_COMPUTE_WARMING_VISITS_H
#define ORRERY_COMPUTE_WARMING_VISITS_H

#include "compute/warming/spot_checks.h"
#include "process/process.h"

/* Seconds. A shorter burst is not the one that a place is known for. */
#define SHORTEST_WARMED 0.5e-6

struct visits {
    uint64_t place;
    size_t count;
    double seconds; /* of late */
    float latest[2];
    bool is_judged;
    struct spot_checks checks;
};

/* NULL unless a burst there has been long. The table forgets rather than grow. */
struct visits *visits_at(uint64_t place);

const struct visits *visits_note(uint64_t place, double seconds);

/* Those of the rank's present burst or sample. NULL for a burst unless one there has been long. */
struct visits *visits_for(const struct process *self);

/* Whether each rank may have come so many times. */
static inline bool visits_exceed(const struct visits *self, size_t turns)
{
    return self->count > turns * process_count();
}

/* Whether they last about as long as the long burst that the job is most likely to be in. */
bool visits_matter(const struct visits *self);

/* Whether they are a small part of a loop that has much longer ones. */
bool visits_are_minor(const struct visits *self);

#endif
