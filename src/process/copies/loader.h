/* The loader's functions as copies need them: it knows only the originals. */
#ifndef ORRERY_PROCESS_COPIES_LOADER_H
#define ORRERY_PROCESS_COPIES_LOADER_H

#include "process/image/lane.h"

/* Not 0 while the calling thread holds the loader's lock, and so must not be held up. */
extern _Thread_local unsigned loader_lock_depth INITIAL_EXEC;

/* Call it before any object is bound again. */
void loader_replace_functions(void);

#endif
