/* The likeliest cause of a deadlock: a message that a stuck receive misses by little. */
#ifndef ORRERY_CHECK_NEAR_MATCHES_H
#define ORRERY_CHECK_NEAR_MATCHES_H

/* Names a few that wait with another tag, or on another communicator. */
void near_matches_report(void);

#endif
