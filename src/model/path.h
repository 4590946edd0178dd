/* From the platform's routes to the paths that flows use. */
#ifndef ORRERY_MODEL_PATH_H
#define ORRERY_MODEL_PATH_H

#include "model/flow.h"

void paths_start(void);

/* Stops the job if the platform has no route. Release the result. */
struct path *path_between(uint32_t source_host, uint32_t destination_host);
void path_destroy(struct path *path);

static inline void path_release(struct path *path)
{
    if (--path->references == 0)
        path_destroy(path);
}

#endif
