/*
 * The kernel threads that a process starts. They run only while its data is loaded: before another
 * process's is, a signal parks each at a point where it holds no lock of the C library.
 */
#ifndef ORRERY_PROCESS_THREADS_PTHREADS_H
#define ORRERY_PROCESS_THREADS_PTHREADS_H

#include "process/process.h"

#include <pthread.h>
#include <signal.h>

#define FREEZE_SIGNAL (SIGRTMAX - 1)

/* CPU time of this machine, in seconds. */
struct workers_use {
    double total, longest;
};

extern bool workers_exist;

/* Call it on the simulation's thread, which is every process's main one. */
void workers_note_main_thread(void);
bool workers_is_main_thread(pthread_t thread);

/* For state that any thread may change. No thread is frozen while it holds this. */
void workers_lock(void);
void workers_unlock(void);

/* That of a thread of the loaded process, or NULL. The second takes a number from gettid(). */
struct binding *workers_binding(pthread_t thread);
struct binding *workers_binding_by_id(pid_t id);

/* As pthread_create(), for the loaded process. */
int worker_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                  void *argument);

/* The process must be the loaded one. */
void workers_freeze(struct process *process);
void workers_thaw(struct process *process);

/* What the process's threads have used since the last call. */
struct workers_use workers_take_use(struct process *process);

/* Whether the process has threads that work while its main thread does not. */
bool workers_are_busy(struct process *process);

/* The cores of its host that the process can count on. */
int workers_cores(const struct process *process);

/* Gives the loaded process's OpenMP runtime, if there is one, a thread for each such core. */
void workers_size_teams(const struct process *process);

/* What only the calling thread may touch. */
struct worker_clock {
    double slept, latest_reading;
    unsigned freezes; /* each of which may have interrupted a system call */
};

/* NULL unless the caller is one of these threads. */
struct worker_clock *worker_own_clock(void);

/* The CPU time of the calling thread that workers_take_use() has yet to give. */
double worker_untaken_use(void);

#endif
