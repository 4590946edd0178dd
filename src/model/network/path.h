/* From the platform's routes to the paths that flows use. */
#ifndef ORRERY_MODEL_NETWORK_PATH_H
#define ORRERY_MODEL_NETWORK_PATH_H

#include "model/sharing/flow.h"

/* Acknowledgements take this share of a flow's rate on the way back. */
static const double CROSS_TRAFFIC_SHARE = 0.05;

void paths_start(void);

/* Stops the job if the platform has no route. Release the result. */
struct path *path_between(uint32_t source_host, uint32_t destination_host);
void path_destroy(struct path *path);

/* Asks the cache for what path_between() will look at first. */
void path_prefetch(uint32_t source_host, uint32_t destination_host);

/* Releases the path, and gives one with these links too. */
struct path *path_extend(struct path *path, struct link *const *more, uint32_t count);

/* Releases the path, and gives one whose flow stands for that many, each of which has its rate. */
struct path *path_multiply(struct path *path, double count);

/* For links that change. The first is path_between() without its cache. */
struct path *path_build(uint32_t source, uint32_t destination);
void path_set_capacity(uint32_t link_without_flows, double bandwidth);

static inline void path_release(struct path *path)
{
    if (UNLIKELY(--path->references == 0))
        path_destroy(path);
}

#endif
