/* Ranks take turns when they call us. One that never does must not keep a job from failing. */
#ifndef ORRERY_RUNTIME_PREEMPTION_H
#define ORRERY_RUNTIME_PREEMPTION_H

#include <stdbool.h>

/* From now on a rank that keeps the core for long gives way, or stops if the job is failing. */
void preemption_start(void);

/* Whether any rank has been stopped in that way. */
bool preemption_has_stopped_ranks(void);

#endif
