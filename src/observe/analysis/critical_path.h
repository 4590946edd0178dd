/*
 * The longest chain of dependent work, found as the job runs. Whatever can be waited for carries
 * the chain that led to it, and a wait keeps the later of two. Chains share their beginnings.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_CRITICAL_PATH_H
#define ORRERY_OBSERVE_ANALYSIS_CRITICAL_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum path_kind {
    PATH_COMPUTING,
    PATH_NETWORK,
    PATH_IN_CALL,
    PATH_KINDS
};

/* Something that time on the path is charged to. It must not move. */
struct account {
    double on_path; /* seconds, once the path is settled */
    uint32_t slot;  /* scratch, zero at rest */

    /* Only of a place in the source, which is a region or a site. */
    enum path_kind kind;
    const struct region *region;
    const struct site *site;
};

/* How a stretch of time is spent. Either account may be NULL. */
struct spending {
    struct account *place, *resource;
    int rank;
    unsigned thread : 31;
    bool is_network : 1; /* it then takes no time on the ideal network */
};

/* A point in a chain, of which it owns a reference. Zero is the start of the job. */
struct moment {
    double date;
    double ideal_date; /* if messages took no time */
    struct path_step *path;
};

/* Does nothing for a date that is not later. */
void moment_advance(struct moment *moment, double date, struct spending spending);

/* `moment` cannot come before `other`. */
void moment_await(struct moment *moment, const struct moment *other);

void moment_assign(struct moment *moment, const struct moment *other);
void moment_release(struct moment *moment);
struct moment moment_copy(const struct moment *moment);

/* Shows how the chain spent its time between two dates. Returns how many steps that took. */
size_t moment_retrace(const struct moment *moment, double start, double end,
                      void (*visit)(void *context, const struct spending *spending, double seconds),
                      void *context);

struct path_segment {
    double start, end;
    int rank; /* of a message, the receiver */
    unsigned thread;
    bool is_network;
};

/*
 * Charges the chain that leads to `end` to its accounts, exactly. Returns its segments in order,
 * which are coarser if there are very many.
 */
struct path_segment *critical_path_settle(const struct moment *end, size_t *count);

#endif
