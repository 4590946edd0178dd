/* From a gauge's strain to the state of its core. What a free core's strain is must be found out.
 */
#ifndef ORRERY_COMPUTE_PACE_STATES_H
#define ORRERY_COMPUTE_PACE_STATES_H

#include "compute/pace/gauge.h"

enum core_state {
    CORE_SHARED,
    CORE_SMALL,
    CORE_FREE,
    SLOW_STATES = CORE_FREE
};

/* Learns from the stint's last strain. */
void core_states_note(struct stint stint);

enum core_state core_state_of(float strain);

#endif
