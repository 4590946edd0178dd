/* Finds the new levels of the links in doubt, and of those that they affect, and no others. */
#ifndef ORRERY_MODEL_SHARING_FILLING_H
#define ORRERY_MODEL_SHARING_FILLING_H

#include "model/sharing/bottleneck.h"

/* Ends every review. `settled` is called on each reviewed link that is still a bottleneck. */
void refill_links(void (*settled)(struct bottleneck *bottleneck));

#endif
