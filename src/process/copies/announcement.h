/* Tells a debugger that attaches to the job, or reads its core file, where the copies are. */
#ifndef ORRERY_PROCESS_COPIES_ANNOUNCEMENT_H
#define ORRERY_PROCESS_COPIES_ANNOUNCEMENT_H

#include "process/image/object.h"

void announce_copy(const struct object *copy);

#endif
