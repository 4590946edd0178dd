/*
 * One message that is timed as many equal ones: `cores` ranks of a host each send a `batch` of them
 * at once, and do so again for a number of `rounds`. So a core works for batch × rounds messages,
 * what cores share carries them all, and a latency is paid once a round.
 */
#ifndef ORRERY_MODEL_NETWORK_BULK_H
#define ORRERY_MODEL_NETWORK_BULK_H

struct bulk {
    double cores, batch, rounds;
    double extra_latency; /* adds to that of its route */
    double tick;          /* of its flow: see struct path */
};

extern const struct bulk one_message;

/* An equal one that lasts, as a message may outlive what sent it. */
const struct bulk *bulk_keep(struct bulk bulk);

static inline double bulk_per_core(const struct bulk *bulk)
{
    return bulk->batch * bulk->rounds;
}

static inline double bulk_in_all(const struct bulk *bulk)
{
    return bulk->cores * bulk_per_core(bulk);
}

#endif
