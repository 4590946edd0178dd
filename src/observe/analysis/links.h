/* The use of each link, worked out from the routes of the messages. */
#ifndef ORRERY_OBSERVE_ANALYSIS_LINKS_H
#define ORRERY_OBSERVE_ANALYSIS_LINKS_H

#include "mpi/core/news.h"
#include "observe/analysis/critical_path.h"
#include "observe/analysis/roster.h"
#include "observe/analysis/series.h"

/* Messages that are not yet in a link's load. */
struct batch {
    double departure, first_arrival, arrival, bytes;
};

struct used_link {
    uint32_t id; /* the platform's */
    uint32_t in_flight;
    double bandwidth, latency;
    bool is_fatpipe, is_loopback;
    uint64_t messages;
    double bytes;
    double occupied, occupied_since; /* seconds with a message on it */
    struct batch batch;
    struct series load;     /* in bytes; only for a report */
    struct account account; /* for the messages that it held back most */
    const char *name;       /* set by links_resolve() */
};

/* A passage's way. */
struct journey {
    struct crossing *crossing;
    struct used_link *limit; /* the link that holds it back most, so far */
    double seconds;
};

/* Once resolved, the busiest is first. */
extern struct roster used_links;

void links_start(void);
void links_resolve(void);

/* At the engine's date. The second returns the account of the limit, or NULL. */
void links_enter(const struct passage *passage, struct journey *journey);
struct account *links_leave(const struct passage *passage, struct journey *journey);

/* Valid until the next call. It is empty if the network model has no use for links. */
const struct roster *links_crossed(const struct passage *passage);

/* The seconds that its bytes take at its full bandwidth, or fewer if it carried them in fewer. */
double used_link_seconds(const struct used_link *link);

#endif
