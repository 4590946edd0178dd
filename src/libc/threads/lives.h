/* The threads that a rank's program starts, as the C library's functions see them. */
#ifndef ORRERY_LIBC_THREADS_LIVES_H
#define ORRERY_LIBC_THREADS_LIVES_H

#include "process/threads/roster.h"

/* Runs the thread's function and then its destructors, however it ends. Calls `end` after that. */
_Noreturn void thread_run_body(struct program_thread *self, void (*end)(struct program_thread *));

/* Before a thread with that function starts: it may be the first of an OpenMP team. */
void thread_notice_maker(struct process *process, const void *body);

/* For a record whose thread is on its way out, in a burst. */
_Noreturn void thread_finish(struct program_thread *self);

#endif
