/* Installed as <simgrid/host.h>: SimGrid's names for the functions about a rank's own host. */
#ifndef ORRERY_SIMGRID_HOST_H
#define ORRERY_SIMGRID_HOST_H

#include <smpi_host.h>

typedef struct smpi_host *sg_host_t;
typedef const struct smpi_host *const_sg_host_t;

#define sg_host_self smpi_host_self
#define sg_host_get_name smpi_host_get_name
#define sg_host_self_get_name() smpi_host_get_name(smpi_host_self())
#define sg_host_core_count smpi_host_core_count
#define sg_host_get_speed smpi_host_get_speed
#define sg_host_get_nb_pstates smpi_host_get_nb_pstates
#define sg_host_get_pstate_speed smpi_host_get_pstate_speed
#define sg_host_get_pstate smpi_host_get_pstate
#define sg_host_set_pstate smpi_host_set_pstate

#endif
