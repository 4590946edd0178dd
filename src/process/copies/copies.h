/*
 * Copies of the first program, each an image in a lane of its own. Processes of different lanes can
 * run at the same time, and a switch between them swaps no data.
 */
#ifndef ORRERY_PROCESS_COPIES_COPIES_H
#define ORRERY_PROCESS_COPIES_COPIES_H

#include "process/image/image.h"

/* With the first program's own. 0 in a job that has no copies. */
extern size_t lane_count;
extern struct image_lane *lanes;

/* For the simulation's thread, while the lane that it used last is lent. */
extern void *spare_thread_pointer;

/*
 * The C library chooses a heap by the thread pointer. Large blocks come from that of this one, if
 * it is set: a worker's ranks then reuse the temporary arrays that its core still has in its cache.
 */
extern _Thread_local void *heap_thread_pointer INITIAL_EXEC;

/* Makes up to that many lanes, if copies_obstacle() allows. Call it before the launch. */
void copies_make(size_t wanted);

/* The image for the process of that number. The first process has its lane to itself. */
struct image *copies_deal(struct image *program, size_t process);

/*
 * For dlopen(), which leaves the loader's objects as models that never run. The first notes one,
 * just before its constructors would run, and the second finishes them all.
 */
void copies_note_model(const struct dl_phdr_info *elf);
void copies_finish_models(void *handle);

/* Copies the models that the image in use lacks, and shows each. */
void copies_catch_up(void (*show)(const struct object *copy));

#endif
