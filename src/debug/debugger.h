/* What orrery.gdb calls in a stopped job. */
#ifndef ORRERY_DEBUG_DEBUGGER_H
#define ORRERY_DEBUG_DEBUGGER_H

#include "base/compiler.h"

/* The place for a breakpoint: the job has failed, and its ranks are still there. */
EXPORTED void orrery_debug_failure(void);

EXPORTED void orrery_debug_list(int first, int count);

/*
 * Loads a suspended rank's globals, and gives its stack pointer, frame pointer and program counter.
 * NULL, with a word of why, for any other rank. Undo it before the job goes on.
 */
EXPORTED void **orrery_debug_enter(int rank);
EXPORTED void orrery_debug_leave(void);

/* -1 between ranks. */
EXPORTED int orrery_debug_running(void);

#endif
