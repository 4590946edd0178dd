/*
 * How far the engine may go while bursts are out: not past the earliest date at which one could
 * end. That is after what it has run so far, or after what it has promised.
 */
#ifndef ORRERY_WORKERS_BOUNDS_H
#define ORRERY_WORKERS_BOUNDS_H

#include "workers/outing.h"

/* `stall` is called from an event when the engine is held. It should call bounds_hold() last. */
void bounds_start(void (*stall)(void));
void bounds_hold(void);

/* For the start of a leg, and for its end. */
void bounds_add(struct outing *outing);
void bounds_remove(struct outing *outing);

/*
 * Moves the bounds of running bursts on, towards that date. Returns 0 if the engine may go on, and
 * else the real seconds after which to ask again, which may be infinite.
 */
double bounds_reach_for(double date);

/*
 * On the process's stack, once its burst is charged: what the engine has overrun is charged too.
 * Returns the simulated seconds by which its clock is then too late.
 */
double bounds_settle(struct outing *outing, double overpaid);

#endif
