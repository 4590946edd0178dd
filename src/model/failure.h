/* Hosts and links that fail. As on a real machine, a failure that strikes a job ends it. */
#ifndef ORRERY_MODEL_FAILURE_H
#define ORRERY_MODEL_FAILURE_H

#include "platform/profile.h"

#include <stdint.h>

/* Writes which unfinished ranks the host has, such as "ranks 2, 3", or returns false for none. */
extern bool (*failure_name_ranks)(uint32_t host, char *text, size_t size);

/* For a host that gets a rank at the engine's date. Stops the job if it is off. */
void failure_watch_host(uint32_t host, struct profile *state);

/* Stops the job. `trouble` completes "the link ...", and `profile` is its cause. */
_Noreturn void failure_of_link(uint32_t link, const char *trouble, const struct profile *profile,
                               uint32_t source_host, uint32_t destination_host);

#endif
