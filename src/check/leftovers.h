/* What a job leaves behind: handles that were never freed, and messages never received. */
#ifndef ORRERY_CHECK_LEFTOVERS_H
#define ORRERY_CHECK_LEFTOVERS_H

/* Call it before any rank runs. They are listed when the job ends, by source line. */
void leftovers_watch(void);

#endif
