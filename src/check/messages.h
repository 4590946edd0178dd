/* Whether what a message holds is what its receive expects. */
#ifndef ORRERY_CHECK_MESSAGES_H
#define ORRERY_CHECK_MESSAGES_H

void mismatches_watch_messages(void);

#endif
