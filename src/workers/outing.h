/*
 * A burst that runs away from the simulation's thread, in one leg or several. Times are in seconds
 * of this machine.
 */
#ifndef ORRERY_WORKERS_OUTING_H
#define ORRERY_WORKERS_OUTING_H

#include "base/heap.h"
#include "compute/pace/gauge.h"
#include "process/copies/doors.h"
#include "process/process.h"
#include "workers/crew.h"
#include "workers/grain.h"
#include "workers/habits.h"

#include <math.h>

/* One for each process. */
struct outing {
    struct process *process;
    struct forecast forecast;
    struct trail trail;
    enum company company; /* of its latest burst that was away or ran alone */
    bool has_been_away;
    size_t latest_member;  /* of the crew */
    double debt;           /* charged already, and to come off its next bursts */
    double latest_traffic; /* of a burst at home, in bytes a second */
    struct grain grain;
    uint64_t place_before_glances; /* its key */

    struct solo_plan {
        const struct place *place;
        double length;
        unsigned bursts_left; /* 0 if there is none */
    } solo_plan;

    /* Of the present burst. */
    struct outing_record {
        double spent; /* up to its latest leg, as on a free core, and with the slowdown taken off */
        double forgiven; /* that slowdown */
        double promise, traffic;
        double spent_before_turn; /* when it last went to the end of the queue */
        double crowding_limit;    /* that of its place, when it left */
        unsigned legs, short_legs;
        bool is_solo, is_probed, takes_turns;
        bool is_repeat;          /* the rank has been at this point of its loop before */
        struct advance *advance; /* or NULL */
    } burst;

    struct door_return door_return;
    struct list in_lane;
    struct heap_node in_bounds;

    /* A worker has these while it runs a leg. */
    struct crew_job job;
    struct registers *host;
    bool may_fetch;                   /* until that is planned */
    double bytes_to_fetch;            /* at most, before the next leg */
    _Atomic double cpu_time_at_start; /* infinite until the leg starts */
    _Atomic float strain_at_start;
    struct stint leg;
    bool has_taken_signal_stack;
};

static inline double outing_slowdown(const struct outing *outing)
{
    return outing->forecast.place ? 1 + outing->forecast.place->slowdown.excess : 1;
}

/* What comes off a burst of that length: it leaves it no further off than a slowdown would. */
static inline double outing_repayment(const struct outing *outing, double seconds)
{
    const double least_share = 0.03, most_share = 0.25;
    double share = fmax(least_share, fmin(1 - 1 / outing_slowdown(outing), most_share));

    return fmin(outing->debt, share * seconds);
}

#endif
