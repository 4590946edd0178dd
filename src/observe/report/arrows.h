/* The messages that the timeline draws: all of them, or a sample and those of its excerpts. */
#ifndef ORRERY_OBSERVE_REPORT_ARROWS_H
#define ORRERY_OBSERVE_REPORT_ARROWS_H

#include "observe/analysis/records.h"

void arrows_add(const struct message_record *message);

/* Writes members of the timeline. */
void arrows_write(void);

#endif
