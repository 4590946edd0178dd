/* Simulated time, in seconds, and the events that move it. Nothing here suspends its caller. */
#ifndef ORRERY_ENGINE_ENGINE_H
#define ORRERY_ENGINE_ENGINE_H

#include "base/list.h"

#include <stdbool.h>
#include <stdint.h>

/* Embedded in its owner. Events of one date fire in the order in which they were scheduled. */
struct event {
    struct instant *instant; /* NULL unless scheduled */
    void (*fire)(struct event *event);
    uint32_t place; /* in its instant */
};

/* The date of the events being fired. Threads' own clocks may be ahead of it. */
extern double engine_now;

/* The event must not be scheduled already. A date in the past means now. */
void event_schedule(struct event *event, double date, void (*fire)(struct event *event));

/* Does nothing to an event that is not scheduled. */
void event_cancel(struct event *event);

/* Fires the event once all else at this date has run, so that a model solves once per instant. */
void event_schedule_last(struct event *event, void (*fire)(struct event *event));

/* The earliest date at which anything else is due, or infinity. */
double engine_next_date(void);

/* The latest date at which anything is due. It takes a look at each. */
double engine_last_date(void);

/* Runs events and threads until none is left. `heartbeat`, if not NULL, is called now and then. */
void engine_run(void (*heartbeat)(void));

#endif
