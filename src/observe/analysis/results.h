/* What the analysis concludes once the job is over. */
#ifndef ORRERY_OBSERVE_ANALYSIS_RESULTS_H
#define ORRERY_OBSERVE_ANALYSIS_RESULTS_H

#include "observe/analysis/ranks.h"

/* Over all ranks. */
struct spread {
    double total, least, most, mean;
    int rank_of_least, rank_of_most;
};

/* The POP model: the parallel efficiency is the product of the other three. */
struct efficiencies {
    double parallel, load_balance, serialisation, transfer;
};

struct function_profile {
    const char *name;
    size_t number;
    struct tally tally;
};

/* A place in the source, and its time on the critical path. */
struct path_line {
    enum path_kind kind;
    double seconds;
    const struct region *region; /* for PATH_COMPUTING */
    const struct site *site;     /* for the others */
};

struct results {
    double seconds, ideal_seconds;
    int rank_count;
    const char *failure; /* what the job said of it; NULL if it has ended well */
    bool was_stopped;    /* by that, before its ranks had ended */
    struct tally total;
    double thread_seconds; /* that all threads have lasted */
    struct roster threads; /* the profiles of the ranks that have several, by rank and number */
    struct spread elapsed, computing, ratio;
    struct efficiencies efficiency;

    /* Longest first. */
    struct roster functions, path_lines;
    double path_seconds[PATH_KINDS];
    struct path_segment *segments;
    size_t segment_count;

    struct roster findings;
};

/* Ends each rank where it stands, as the job has failed. It comes before results_gather(). */
void results_stop_short(void);

/* Call it once. It also resolves the places and the links. */
const struct results *results_gather(void);

double profile_elapsed(const struct rank_profile *profile);
double profile_computing(const void *profile); /* seconds; it suits roster_sort() */
struct spread region_spread(const struct region *region);

/* "MPI_Send at a.c:8" or "a.c:8 to a.c:12". Free it. */
char *path_line_label(const struct path_line *line);

#endif
