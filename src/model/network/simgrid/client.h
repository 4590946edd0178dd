/*
 * Messages timed by SimGrid. It runs in a process of its own: it defines MPI's functions, and needs
 * the C++ and Fortran run-times, of which each rank here has its own copy.
 */
#ifndef ORRERY_MODEL_NETWORK_SIMGRID_CLIENT_H
#define ORRERY_MODEL_NETWORK_SIMGRID_CLIENT_H

#include "platform/placement/placement.h"

/* Takes over the network. Call it after network_start(). */
void simgrid_engine_start(const struct placement *placement);

#endif
