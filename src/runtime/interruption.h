/* The signals that end the job from outside. */
#ifndef ORRERY_RUNTIME_INTERRUPTION_H
#define ORRERY_RUNTIME_INTERRUPTION_H

/* From now on, such a signal first sends out what ranks have printed, and removes our drafts. */
void interruptions_watch(void);

#endif
