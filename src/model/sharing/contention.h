/* Flows in the hands of the general solver, from their arrival to their end. */
#ifndef ORRERY_MODEL_SHARING_CONTENTION_H
#define ORRERY_MODEL_SHARING_CONTENTION_H

#include "model/sharing/flow.h"

/* Takes over a flow and the work that it has left. It gets its rate at the end of the instant. */
void flow_contend(struct flow *flow);

/* Lets go of a flow before its end, and returns how much it has left to move. */
double contender_withdraw(struct contender *contender);

#endif
