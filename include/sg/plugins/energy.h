/* Installed as <simgrid/plugins/energy.h>. */
#ifndef ORRERY_SIMGRID_PLUGINS_ENERGY_H
#define ORRERY_SIMGRID_PLUGINS_ENERGY_H

#include "../host.h"

#define sg_host_get_consumed_energy smpi_host_get_consumed_energy

#endif
