/* A message between nodes, through a card of each. */
#ifndef ORRERY_MODEL_NODE_CARDS_H
#define ORRERY_MODEL_NODE_CARDS_H

#include "model/node/messages.h"
#include "model/node/node.h"

/* Of an empty message. */
double cards_latency(const struct core *from, const struct core *to);

/* Starts at the engine's date. `transfer->arrived` is called from an event. */
void cards_send(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                enum copier copier, const struct bulk *bulk);

#endif
