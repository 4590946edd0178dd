/* The signals that move a process between its worker and home, in the middle of its own code. */
#ifndef ORRERY_WORKERS_RECALL_H
#define ORRERY_WORKERS_RECALL_H

void recalls_start(void);

/* On each worker's thread. */
void recalls_admit(void);

#endif
