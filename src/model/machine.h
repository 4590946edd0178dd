/* The platform as the models see it: set once, before any rank runs. */
#ifndef ORRERY_MODEL_MACHINE_H
#define ORRERY_MODEL_MACHINE_H

#include "platform/platform.h"

extern const struct platform *machine;

#endif
