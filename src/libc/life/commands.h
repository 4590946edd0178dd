#ifndef ORRERY_LIBC_LIFE_COMMANDS_H
#define ORRERY_LIBC_LIFE_COMMANDS_H

#include <stdbool.h>
#include <stdio.h>

/* Whether the running rank has the stream from popen(). */
bool commands_own(const FILE *stream);

#endif
