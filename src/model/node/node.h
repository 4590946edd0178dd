/* The inside of the hosts, where the platform describes it: each rank's core, and what they share.
 */
#ifndef ORRERY_MODEL_NODE_NODE_H
#define ORRERY_MODEL_NODE_NODE_H

#include "engine/thread.h"
#include "model/crowd.h"
#include "model/network/turnstile.h"
#include "model/node/cores.h"
#include "model/node/latch.h"
#include "model/sharing/flow.h"
#include "platform/node_spec.h"

struct card {
    struct turnstile way_out, way_in;
    struct link out, in;
};

/* One for each host in use. */
struct node {
    const struct node_spec *spec; /* never NULL */
    uint32_t host, core_count, residents;
    uint32_t *cache_residents;
    struct crowd *regions, *sockets; /* whose jobs are bytes to copy; NULL with no bandwidth */
    struct card *cards;
    struct link *duplex; /* NULL with no bandwidth */
};

/* One for each rank. What every message reads comes first, and spares it a look at the node. */
struct core {
    struct node *node;
    const struct node_spec *spec;
    struct card *card;
    uint32_t host;
    bool has_neighbours; /* ranks of its node, when it was launched */

    /* See attention.h */
    uint16_t attendants;   /* how many of the rank's threads look */
    uint32_t looks;        /* that are over. It wraps around */
    double attentive_from; /* infinite outside MPI */
    struct list errands;
    struct latch duties; /* which keep the rank from leaving */
    void (*alert)(void *poller);
    void *poller;

    struct turnstile to_card;
    uint32_t turn; /* among the ranks of its node, less any whole rounds of the cores */
    uint32_t cache, region, socket;
    double collective_bytes; /* in the buffers of its collectives under way */
    double working_until;    /* on a collective's copies and operator */

    /* See messages.c */
    struct list copies;      /* the first is under way */
    double copies_arrive_at; /* those that it has made */
    double batch_bytes;      /* of those queued since it last had none */
};

/* For two cores of one node. */
enum distance distance_between(const struct core *one, const struct core *other);

#endif
