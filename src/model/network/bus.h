/* A network in the manner of Dimemas: messages queue for links and buses, and never share one. */
#ifndef ORRERY_MODEL_NETWORK_BUS_H
#define ORRERY_MODEL_NETWORK_BUS_H

#include "model/network/network.h"

void bus_start(void);
network_carrier bus_carry;

#endif
