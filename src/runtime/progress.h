/* How long the job has run in real time, and the line that says so on a terminal. */
#ifndef ORRERY_RUNTIME_PROGRESS_H
#define ORRERY_RUNTIME_PROGRESS_H

void progress_start(void);

/* Real seconds since then. */
double progress_elapsed(void);

/* Call it often. It writes a few times a second, and nothing for a short job. */
void progress_show(void);

#endif
