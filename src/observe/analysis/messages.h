/* Follows messages and requests, to learn who waits for whom. */
#ifndef ORRERY_OBSERVE_ANALYSIS_MESSAGES_H
#define ORRERY_OBSERVE_ANALYSIS_MESSAGES_H

#include <stdbool.h>

void messages_start(void);

/* Whether any were one-sided or partitioned. Waits for the ranks that send those are not known. */
bool messages_escaped_tracking(void);

#endif
