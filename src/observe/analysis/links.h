/* The use of each link, worked out from the routes of the messages. */
#ifndef ORRERY_OBSERVE_ANALYSIS_LINKS_H
#define ORRERY_OBSERVE_ANALYSIS_LINKS_H

#include "observe/analysis/critical_path.h"
#include "observe/analysis/facts.h"
#include "observe/analysis/roster.h"
#include "observe/analysis/series.h"
#include "platform/platform.h"

/* All that a message touches is in the first cache line. */
struct used_link {
    uint32_t in_flight;
    uint32_t line : 30; /* in `link_loads` */
    bool is_fatpipe : 1, is_loopback : 1;
    double seconds_per_byte, latency;
    uint64_t messages;
    double bytes;
    double occupied, occupied_since; /* seconds with a message on it */
    double bandwidth;
    uint32_t id;            /* the platform's */
    struct account account; /* for the messages that it held back most */
    const char *name;       /* NULL until used_link_name() */
};

/* A passage's way. */
struct journey {
    struct crossing *crossing;
    struct used_link *limit; /* the link that holds it back most, so far */
    double seconds;          /* for which it does */
    double departure, bytes;
};

/* Once resolved, the busiest is first. */
extern struct roster used_links;
extern struct series link_loads; /* in bytes; only for a report */

/* False if the network model has none. */
bool links_are_modelled(void);

void links_start(void);
void links_resolve(void);

void links_begin_route(const struct route_start *start);
void links_add_hop(const struct hop *hop);

/* The second returns the account of the limit, or NULL. */
void links_enter(const struct departure *departure, struct journey *journey);
struct account *links_leave(struct journey *journey, double date);

const char *used_link_name(struct used_link *link);

/* The seconds that its bytes take at its full bandwidth, or fewer if it carried them in fewer. */
double used_link_seconds(const struct used_link *link);

#endif
