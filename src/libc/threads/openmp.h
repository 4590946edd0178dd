/*
 * An OpenMP runtime hands out work, and counts threads at barriers, with atomic instructions. For
 * that to happen in the order of simulated time, a thread takes its turn whenever it passes from
 * the program's code to the runtime's: in a call, or by returning from a region or a task.
 */
#ifndef ORRERY_LIBC_THREADS_OPENMP_H
#define ORRERY_LIBC_THREADS_OPENMP_H

#include "process/image/image.h"

/* Call it when the image has new objects. Until a team exists, only forks pass through us. */
void openmp_notice_objects(const struct image *image);

/* The runtime is about to start a thread. */
void openmp_notice_team(const struct image *image, const struct object *runtime);

#endif
