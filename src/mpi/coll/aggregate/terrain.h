/* Where a group's ranks are, as far as that decides which of them can stand for others. */
#ifndef ORRERY_MPI_COLL_AGGREGATE_TERRAIN_H
#define ORRERY_MPI_COLL_AGGREGATE_TERRAIN_H

#include "mpi/group/group.h"
#include "platform/node_spec.h"

/* What one message of a ring takes, in seconds. */
struct hop_times {
    double within;      /* to the next rank of a host, with the overheads */
    double overheads;   /* of its sender and its receiver */
    double least_drain; /* on a link or a card, from a host to the next */
    double most_drain;
};

struct terrain {
    struct group *group;
    int residents;          /* its ranks on the host of the first */
    double companions;      /* groups of its size that the job has room for, itself included */
    int run;                /* each run of so many ranks, from rank 0 on, is on one host */
    bool has_even_runs;     /* and the next run on another */
    int mean_run;           /* of ranks in a row on one host */
    bool has_private_loops; /* messages within a host compete for nothing */
    bool is_flat;           /* the routes between its hosts are all alike */
    bool loops_by_link;     /* messages within a host compete for a link */
    bool crossings_meet;    /* so do those from different hosts, each to the next */
    enum progress progress; /* the one that asks most of a core */
    double mean_latency, least_latency, most_latency; /* from a host to the next */
};

/* These take a time that grows with the ranks. */
struct terrain terrain_of(struct group *group);
struct hop_times terrain_hop_times(const struct terrain *terrain, double bytes);

/* Of the route between two of the ranks' hosts; 0 if that is one host. */
double terrain_latency(const struct terrain *terrain, int from, int to);

/* The ranks are cut into squads of one size, but for the last. One of each leads it. */
static inline int squad_leader(int squad, int squad_size, int ranks)
{
    /* Where ranks are dealt to the sockets in turn, so must the leaders be. */
    int leader = squad * squad_size + (squad_size % 2 == 0 && squad % 2 == 1);

    return leader < ranks ? leader : ranks - 1;
}

/* Whether the leaders of such squads would load each network card as all the ranks do. */
bool terrain_suits_squads(const struct terrain *terrain, int squad_size);

#endif
