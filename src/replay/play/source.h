/* Gives each rank the lines of its trace, with a few kilobytes of it in memory. */
#ifndef ORRERY_REPLAY_PLAY_SOURCE_H
#define ORRERY_REPLAY_PLAY_SOURCE_H

#include "base/compiler.h"

#include <stddef.h>

/* `path` must last, and is an index or one file of all ranks' lines. Returns the number of ranks.
 */
size_t source_open(const char *path);

/* The next line, without its rank, or NULL at the end. Valid until any rank asks again. */
char *source_next(int rank);

/* Stops the job, naming the rank's latest line. */
COLD PRINTF_LIKE(2, 3) _Noreturn void source_refuse(int rank, const char *format, ...);

#endif
