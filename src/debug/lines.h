/* From a file and a line that a user names to the code. */
#ifndef ORRERY_DEBUG_LINES_H
#define ORRERY_DEBUG_LINES_H

#include <stdbool.h>

/* Whether a user may mean that file by this name, which needs no folder. */
bool source_is_file(const char *path, const char *name);

/* Whether any code of the job's programs and libraries comes from there. */
bool source_has_line(const char *file, int line);

#endif
