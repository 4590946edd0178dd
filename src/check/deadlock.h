/* The report of ranks that wait for what can no longer happen. */
#ifndef ORRERY_CHECK_DEADLOCK_H
#define ORRERY_CHECK_DEADLOCK_H

/* Lists each process that has not ended, like ones together. Call it once the engine has stopped.
 */
void deadlock_report(void);

#endif
