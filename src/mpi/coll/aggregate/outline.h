/* How few ranks and rounds are to stand for all those of an exchange, and whether that is safe. */
#ifndef ORRERY_MPI_COLL_AGGREGATE_OUTLINE_H
#define ORRERY_MPI_COLL_AGGREGATE_OUTLINE_H

#include "base/map.h"
#include "mpi/coll/aggregate/pattern.h"
#include "mpi/coll/aggregate/terrain.h"

enum {
    OPENING_ROUNDS = 4 /* of scattered batches, which stand only for themselves */
};

struct outline {
    struct terrain terrain;
    struct hop_times times; /* of a message */
    struct pattern pattern;
    int ranks;
    MPI_Count block_bytes, message_bytes;
    int true_rounds;
    bool is_relayed;        /* then it is exact, and has all its rounds: see relay.h */
    int squad_size, squads; /* only their leaders have messages */
    int samples;            /* rounds that stand for all, or messages of the only round */
    int cohort;             /* runs of so many ranks start together, and end together */
    double stagger;         /* over which a cohort starts instead, unless it came at one date */
    bool staggers_anyway;
    int scattered_peers;  /* in a round, if those of the true rounds are too many; else 0 */
    bool evens_latencies; /* of the routes from host to host */
    double tick;          /* for the flows of one true round, or 0 */
    double most_skew;     /* between the first rank and the last, for which it is trusted */
    const char *doubt;    /* why it may be off by more than 2% with any skew, or NULL */
};

/* False if the pattern cannot be aggregated at all. */
bool outline_draw(struct outline *outline, const struct pattern *pattern,
                  const struct terrain *terrain, MPI_Count block_bytes);

#endif
