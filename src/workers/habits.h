/* How long a burst will be, from those that have started at the same place. All in seconds. */
#ifndef ORRERY_WORKERS_HABITS_H
#define ORRERY_WORKERS_HABITS_H

#include "process/process.h"
#include "workers/slowdown.h"

#include <stdint.h>

/* A call at one depth of the stack, for all ranks. */
struct place {
    uint64_t key;
    float mean;
    float lasting_mean;   /* over a few turns of all ranks, which go through its phases together */
    float long_share;     /* of the same bursts */
    unsigned visits;      /* that those two count */
    float peak, shortest; /* of late */
    float trust;          /* the share of its usual length that a rank's burst may promise */
    bool is_known;
    bool is_landmark; /* its bursts have been long. It stays one, so that noise moves no trail */
    bool has_had_return;
    struct surprise {
        uint32_t after; /* part of the trail's `recent` */
        float seconds;  /* 0 once a burst has shown it to be over */
    } surprise;
    uint64_t first_visitors; /* a bit for each of the lowest ranks */
    struct slowdown slowdown;
    float probed_seconds, traffic; /* the latter in bytes a second */
    float unprobed_seconds; /* of bursts that have left on another rank's probes, since its last */
};

enum company {
    COMPANY_UNKNOWN,
    COMPANY_NONE,
    COMPANY_OTHERS
};

/* One rank's bursts from one place, at one point of its loop. */
struct routine {
    uint32_t tag;
    float latest, earlier; /* 0 if there was none */
    float uncorrected;     /* what it has run in company before a slowdown was known */
    float provisional;     /* the same, before a recess has shown one */
    float before_recess;   /* its latest in company then; or 0 */
    float ended_at;        /* as recesses count time */
    unsigned char company; /* of the latest */
};

/* Where a rank is in its loop: so many calls after some landmarks. Zero at first. */
struct trail {
    uint64_t landmarks; /* 16 bits of each of the last four that differ */
    uint64_t recent;    /* a digest of its last eight places */
    const struct place *latest;
    unsigned calls_since;
};

struct forecast {
    struct place *place;     /* NULL for a burst that nobody foresaw */
    struct routine *routine; /* NULL at a place whose bursts are all short */
    uint32_t tag;            /* the routine is another's once it has lost this */
    float expected, promise;
};

/* Bursts from that length on are long. */
void habits_start(size_t rank_count, double least_long);

void habits_foresee(struct forecast *forecast, uint64_t place_key, int rank,
                    const struct trail *trail);

/* For a rank that may well come to the same place again, as in a loop of waits. */
void habits_prefetch(int rank, const struct trail *trail);

/* As a rule, or of late. */
bool place_has_long_bursts(const struct place *place);

/* The forecast's routine, or NULL. */
static inline struct routine *routine_of(const struct forecast *forecast)
{
    return forecast->routine && forecast->routine->tag == forecast->tag ? forecast->routine : NULL;
}

/* Whether it has had as many bursts as there are ranks, so that these now come back to it. */
static inline bool place_is_revisited(const struct place *place)
{
    return place->visits >= process_count();
}

/* Returns whether ranks have begun to come back to it, however few of them use it. */
bool place_note_visitor(struct place *place, int rank);

/* Whether a burst of that usual length says much about its place, where most may be far longer. */
static inline bool place_is_told_by(const struct place *place, double usual)
{
    return usual >= place->lasting_mean / 2;
}

void habits_learn(const struct forecast *forecast, struct trail *trail, double exact_seconds,
                  enum company company);

#endif
