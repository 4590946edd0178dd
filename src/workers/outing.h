/*
 * A burst that runs away from the simulation's thread, in one leg or several. Times are in seconds
 * of this machine.
 */
#ifndef ORRERY_WORKERS_OUTING_H
#define ORRERY_WORKERS_OUTING_H

#include "base/heap.h"
#include "process/copies/doors.h"
#include "process/process.h"
#include "workers/crew.h"
#include "workers/habits.h"

/* One for each process. */
struct outing {
    struct process *process;
    struct forecast forecast;
    struct trail trail;
    enum company company;  /* of its latest burst that was away or ran alone */
    double debt;           /* charged already, and to come off its next bursts */
    double latest_traffic; /* of a burst at home, in bytes a second */

    struct solo_plan {
        const struct place *place;
        double length;
        unsigned bursts_left; /* 0 if there is none */
    } solo_plan;

    /* Of the present burst. */
    struct outing_record {
        double spent; /* up to its latest leg, at the usual pace, and with the slowdown taken off */
        double forgiven; /* that slowdown */
        double raw;      /* as the workers measured it */
        int core;        /* of this machine, if all its legs had the same */
        double promise, traffic;
        unsigned legs, short_legs;
        bool is_solo, is_probed;
        struct advance *advance; /* or NULL */
    } burst;

    struct door_return door_return;
    struct list in_lane;
    struct heap_node in_bounds;

    /* A worker has these while it runs a leg. */
    struct crew_job job;
    struct registers *host;
    _Atomic double cpu_time_at_start; /* infinite until the leg starts */
    atomic_int core;
    double leg;
    bool has_taken_signal_stack;
};

/* What comes off a burst of that length. */
static inline double outing_repayment(const struct outing *outing, double seconds)
{
    double most = seconds / 4;

    return outing->debt < most ? outing->debt : most;
}

static inline double outing_slowdown(const struct outing *outing)
{
    return outing->forecast.place ? 1 + outing->forecast.place->slowdown.excess : 1;
}

#endif
