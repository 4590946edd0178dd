/* Notices a job in which some ranks poll, and nothing else has happened for a long while. */
#ifndef ORRERY_CHECK_STALL_H
#define ORRERY_CHECK_STALL_H

/* Such a job gets a warning and goes on, since its loops may give up by themselves. */
void stalls_watch(void);

#endif
