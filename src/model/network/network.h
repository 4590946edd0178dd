/* How long messages take. This is all that the layers above know of the network. */
#ifndef ORRERY_MODEL_NETWORK_NETWORK_H
#define ORRERY_MODEL_NETWORK_NETWORK_H

#include "model/network/bulk.h"
#include "model/network/turnstile.h"
#include "model/sharing/flow.h"

#include <stdint.h>

/* What SimGrid adds to each payload. */
enum {
    ENVELOPE_BYTES = 16
};

/* Embedded in its owner, who may use `flow` for its own ends while nothing is in flight. */
struct transfer {
    struct flow flow;
    void (*arrived)(struct transfer *transfer);
    struct turnstile *exit;  /* of its detour */
    const struct bulk *bulk; /* likewise */
};

/* The handler of a transfer's own event, when that is due at its arrival. */
void transfer_on_arrival(struct event *event);

/* A back end other than the flow model. It calls `transfer->arrived` from a later event. */
typedef void network_carrier(struct transfer *transfer, uint32_t source_host,
                             uint32_t destination_host, double payload_bytes);

/* Chooses the model, and folds the scales of bandwidth and latency into the settings' factors. */
void network_start(void);

/* Gives all messages to an engine outside this layer. */
void network_use(network_carrier *engine);

/* Whether messages are flows, with no noise and on links that never change. */
bool network_takes_bulk(void);

/* Starts at the engine's date. `arrived` is called from an event, never from this call. */
void network_send(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                  double payload_bytes, void (*arrived)(struct transfer *transfer));

enum {
    MOST_DETOUR_LINKS = 4
};

/* What a message meets besides its route. */
struct detour {
    double delay;
    double latency; /* adds to that of the route */
    struct link *links[MOST_DETOUR_LINKS];
    uint32_t link_count;
    struct turnstile *exit; /* which it passes once it has drained, or NULL */
    const struct bulk *bulk;
    bool follows_handshake;
    bool may_have_company; /* of many other messages between the same two hosts */
};

/*
 * The rest are for the flow model alone. Here, a bandwidth factor below 1 delays the message by as
 * much as it would slow it alone, and so takes nothing from the links.
 */
void network_send_by(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                     double payload_bytes, const struct detour *detour,
                     void (*arrived)(struct transfer *transfer));

/* As network_send(). */
void network_send_in_bulk(struct transfer *transfer, uint32_t source_host,
                          uint32_t destination_host, double payload_bytes, const struct bulk *bulk,
                          void (*arrived)(struct transfer *transfer));

/* In seconds, for a message that has the route to itself. */
struct route_times {
    double latency;    /* of the links */
    double wait;       /* before it drains */
    double drain;      /* as network_send() has it */
    double link_drain; /* and network_send_by(), where the rest adds to the wait */
};

struct route_times network_route_times(uint32_t source_host, uint32_t destination_host,
                                       double payload_bytes);

/* Whether messages on the two routes would compete for a link. */
bool network_routes_meet(uint32_t source_host, uint32_t destination_host, uint32_t other_source,
                         uint32_t other_destination);

/* Of an empty message, whose cards add to the latency of its route. */
double network_latency(uint32_t source_host, uint32_t destination_host, double in_cards);

#endif
