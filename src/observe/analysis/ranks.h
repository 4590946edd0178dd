/* Follows each rank through its bursts and calls. */
#ifndef ORRERY_OBSERVE_ANALYSIS_RANKS_H
#define ORRERY_OBSERVE_ANALYSIS_RANKS_H

#include "observe/analysis/records.h"

/* When the last of the ranks that something needs was ready for it. */
struct readiness {
    double date;
    int rank;
    enum activity kind; /* of a wait for it */
};

/* What posts messages and waits for them: a rank in a call, or a request with parts. */
struct actor {
    int rank;
    struct site *site; /* NULL for a rank outside MPI */
    struct moment moment;
    struct readiness ready;
    double last_arrival;
};

struct rank_profile {
    struct actor actor;
    double start;
    struct tally tally;
    double waits_caused[WAIT_KINDS]; /* seconds, summed over the ranks that waited */
    struct account computing;

    const struct call_chain *last_call;
    const struct region *last_region;
    struct call_record call;
    double flops_done;
    struct polling_loop *polling; /* NULL unless it has polled */

    /* The latest message for it that no request of its own stands for. */
    struct {
        double departure, arrival;
        struct account *link;
    } signal;
};

/* Made on first use. */
struct rank_profile *profile_of(int rank);

void profile_begin_call(struct rank *rank, const char *name, uintptr_t site);
void profile_end_call(struct rank *rank);
void profile_end_rank(struct rank *rank);

/* Spends the time until `date` in the actor's call. */
void actor_advance(struct actor *actor, double date);

/* The actor needs something that was complete at `end`. */
void actor_await(struct actor *actor, const struct moment *end, struct readiness ready,
                 double arrival);

/* The same for a rank, whose wait may have begun several polls ago. */
void profile_await(struct rank_profile *profile, const struct moment *end, struct readiness ready,
                   double arrival);

#endif
