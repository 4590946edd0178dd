/* The flow model, on a platform where some links follow a profile or have their energy counted. */
#ifndef ORRERY_MODEL_NETWORK_WATCHED_LINKS_H
#define ORRERY_MODEL_NETWORK_WATCHED_LINKS_H

#include <stdint.h>

/* After network_start(). It takes over the messages only if the platform has such links. */
void watched_links_start(void);

/* How long the link's traffic so far would have kept it full. */
double link_busy_seconds(uint32_t link);

#endif
