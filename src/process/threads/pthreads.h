/*
 * The kernel threads that a process starts. They run only while its data is resident: before
 * another process's is, a signal parks each at a point where it holds no lock of the C library.
 */
#ifndef ORRERY_PROCESS_THREADS_PTHREADS_H
#define ORRERY_PROCESS_THREADS_PTHREADS_H

#include "process/process.h"

#include <pthread.h>
#include <signal.h>

#define FREEZE_SIGNAL (SIGRTMAX - 1)

/* CPU time of this machine, in seconds. */
struct pthreads_use {
    double total, longest;
};

extern bool pthreads_exist;

/* Call it on the simulation's thread, which is every process's main one. */
void pthreads_note_main_thread(void);
bool pthreads_is_main_thread(pthread_t thread);

/* For state that any thread may change. No thread is frozen while it holds this. */
void pthreads_lock(void);
void pthreads_unlock(void);

/* That of a thread of the resident process, or NULL. The second takes a number from gettid(). */
struct binding *pthreads_binding(pthread_t thread);
struct binding *pthreads_binding_by_id(pid_t id);

/* As pthread_create(), for the resident process. */
int pthreads_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument);

/* The process must be the resident one. */
void pthreads_freeze(struct process *process);

/* What the process's threads have used since the last call. */
struct pthreads_use pthreads_take_use(struct process *process);

/* Whether the process has threads that work while its main thread does not. */
bool pthreads_are_busy(struct process *process);

/* The cores of its host that the process can count on. */
int pthreads_cores(const struct process *process);

/* Gives the resident process's OpenMP runtime, if there is one, a thread for each such core. */
void pthreads_size_teams(const struct process *process);

/* What only the calling thread may touch. */
struct pthreads_clock {
    double slept, latest_reading;
    unsigned freezes; /* each of which may have interrupted a system call */
};

/* NULL unless the caller is one of these threads. */
struct pthreads_clock *pthreads_own_clock(void);

/* The CPU time of the calling thread that pthreads_take_use() has yet to give. */
double pthreads_untaken_use(void);

#endif
