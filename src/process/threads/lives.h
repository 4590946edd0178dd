/* How a process's other threads begin, change places with the rest, and end. */
#ifndef ORRERY_PROCESS_THREADS_LIVES_H
#define ORRERY_PROCESS_THREADS_LIVES_H

#include "process/threads/roster.h"

/*
 * Takes over a record in which `carrier`, `live` and what that needs are set. `live` runs outside a
 * burst, once it is the thread's turn, and ends with thread_life_end(). Never suspends.
 */
void thread_life_start(struct process *process, struct program_thread *thread);

/* Between bursts. Wakes those that wait at the address of its record, or of the roster. */
_Noreturn void thread_life_end(struct program_thread *self);

/*
 * For a process that ends, from any of its threads, which must have caught up. No other thread runs
 * its program again, and the caller goes on as the main one. May suspend, but nothing after it may.
 */
void threads_stop_others(struct process *process);

/* Tells the listener that all but the main thread have ended. */
void threads_tell_ends(struct process *process);

/* From now on each thread has a signal mask of its own. Call it before the first change. */
void threads_keep_masks(void);

/* Sends a signal, or with 0 a cancellation, to a thread of the running process. Never suspends. */
void thread_send(struct program_thread *thread, int number);

/* As the thread goes back to its program: delivers those. It may not return. */
void thread_take_news(struct program_thread *self);

/* A suspended thread must not keep other processes from the standard streams, which all share. */
bool thread_holds_streams(void);
void thread_let_streams_go(struct program_thread *self);
void thread_take_streams_back(struct program_thread *self);

#endif
