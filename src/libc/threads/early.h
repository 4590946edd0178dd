/*
 * The threads that libraries start while the loader constructs them for rank 0. There is no
 * simulation yet, so they really run, until they are taken over where they stand.
 */
#ifndef ORRERY_LIBC_THREADS_EARLY_H
#define ORRERY_LIBC_THREADS_EARLY_H

#include "process/threads/roster.h"

/* As pthread_create(). Takes over a record that has its `body` and `argument`. */
int early_thread_start(pthread_t *handle, const pthread_attr_t *attributes,
                       struct program_thread *thread);

bool early_thread_is_caller(void);

/* For pthread_exit(), in any thread. */
void early_thread_note_result(void *result);

/* Before the launch: stops those that still run. */
void early_threads_stop(void);

/* On rank 0's stack: they are its threads from now on. */
void early_threads_adopt(struct process *first);

#endif
