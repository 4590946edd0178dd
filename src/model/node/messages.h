/* Messages between cores: copies within a node, and through the cards between two. */
#ifndef ORRERY_MODEL_NODE_MESSAGES_H
#define ORRERY_MODEL_NODE_MESSAGES_H

#include "model/network/network.h"
#include "model/node/cores.h"

/* Whose time a copy within a node takes. Only an eager message, the last, is ever buffered. */
enum copier {
    COPIER_NONE,    /* it takes as long, but holds up no rank */
    COPIER_ASKED,   /* the same, but it is the receiver that wants the data */
    COPIER_QUEUED,  /* the receiver's, one message at a time. It must be attentive */
    COPIER_CHARGED, /* the receiver's, which the caller charges with node_copy_seconds() */
};

/* Whether messages between the two are copies. Others follow the platform's routes. */
bool node_copies_between(const struct core *from, const struct core *to);

/* Whether it is such a copy, and too large to go through a buffer that the two share. */
bool node_copy_needs_receiver(const struct core *from, const struct core *to, double bytes);

/* What such a copy takes with nothing in its way. */
double node_copy_seconds(const struct core *from, const struct core *to, double bytes);

/* Of one leg of a handshake. */
double node_latency(const struct core *from, const struct core *to);

/* As network_send(). */
void node_send(struct transfer *transfer, struct core *from, struct core *to, double bytes,
               enum copier copier, void (*arrived)(struct transfer *transfer));

/* The same, unless a core drives the network. */
void node_send_in_bulk(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                       enum copier copier, const struct bulk *bulk,
                       void (*arrived)(struct transfer *transfer));

#endif
