/* The memory of windows, and the epochs that their members may not have at once. */
#ifndef ORRERY_CHECK_STRICT_WINDOWS_H
#define ORRERY_CHECK_STRICT_WINDOWS_H

#include "check/strict/cover.h"
#include "check/strict/findings.h"

struct win;

void windows_watch(void);

/* Of those that may involve other ranks, and so order what they do to a window. */
unsigned long calls_made_by(const struct rank *rank);

/* Whether part of that memory is in a window. */
bool windows_hold(struct rank *rank, struct interval memory);

/* The program frees it. That is an error if such a window is accessed again. */
void windows_lose_memory(struct rank *rank, struct interval memory, struct deed release);
bool window_has_lost_memory(const struct win *win);

/* At MPI_Finalize, after which their memory is the program's again. */
void windows_conclude(struct rank *rank);

#endif
