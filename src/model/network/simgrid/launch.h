/* Starts the SimGrid plug-in with the job's platform and settings. */
#ifndef ORRERY_MODEL_NETWORK_SIMGRID_LAUNCH_H
#define ORRERY_MODEL_NETWORK_SIMGRID_LAUNCH_H

#include "platform/placement/placement.h"

/* Returns the socket to it. Stops the job if it is not installed, or the settings do not suit. */
int simgrid_launch(const struct placement *placement);

#endif
