/* How a process's stack passes from the simulation's thread to a worker, and back. */
#ifndef ORRERY_WORKERS_LEGS_H
#define ORRERY_WORKERS_LEGS_H

#include "workers/outing.h"

void legs_start(size_t worker_count);

/* At home, once its outing is queued. Returns on a worker. Both keep errno. */
void leg_begin(struct outing *outing);

/* On a worker. Returns at home, in the same burst. */
void leg_end(void);

/* On a worker: false on the way there and back, and in a pause. */
bool leg_is_under_way(const struct outing *outing);

/* On a worker: a glance at the clock by the process that it runs. */
bool leg_glance(double *now);

/* In mid-burst, at home or on a worker: the time between these two is ours. */
struct leg_pause {
    double since, leg_start;
};

struct leg_pause leg_pause(struct outing *outing);
void leg_go_on(struct outing *outing, struct leg_pause pause);

/* The worker's side: returns at leg_end(). */
void leg_run(struct crew_job *job);

/* Gives the calling kernel thread a new stack for handlers. */
void leg_renew_signal_stack(void);

#endif
