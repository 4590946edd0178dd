/*
 * The threads that a process starts. Each is a thread of the engine, with a clock of its own. While
 * one runs it borrows its process's name: the clock, the stack, the work done and the state of
 * polling in `struct process` are then its own. At other times they are the main thread's.
 */
#ifndef ORRERY_PROCESS_THREADS_PTHREADS_H
#define ORRERY_PROCESS_THREADS_PTHREADS_H

#include "process/process.h"

#include <pthread.h>
#include <signal.h>

/* Ends a thread's slice of time. The program can neither block nor handle it. */
#define SLICE_SIGNAL (SIGRTMAX - 1)

/* For MPI, which keeps a part for each thread. All concern the thread that has the name. */
struct pthreads_listener {
    /* `thread` is what thread_resume() wants. The main thread has the number 0, and no `thread`. */
    void *(*make_part)(struct process *process, struct thread *thread, unsigned number);
    void (*use_part)(struct process *process, void *part);
    void (*began)(struct process *process);
    void (*ended)(struct process *process);
    void (*wakes)(struct process *process, const void *others_part);
    void (*waited)(struct process *process, const char *call, double since, bool is_work);
};

extern const struct pthreads_listener *pthreads_listener;

/* Whether any process has started one. */
extern bool pthreads_exist;

/* Call it on the simulation's thread, which is every process's main one. */
void pthreads_note_main_thread(void);
bool pthreads_is_main_thread(pthread_t thread);

/* That of a thread of the resident process, or NULL. The second takes a number from gettid(). */
struct binding *pthreads_binding(pthread_t thread);
struct binding *pthreads_binding_by_id(pid_t id);

/* Whether a thread besides the one that has the name can go on without that one's help. */
bool pthreads_are_busy(const struct process *process);

/* Whether all the others wait until after that date, unless something ends their waits early. */
bool pthreads_rest_until(const struct process *process, double date);

/* The earliest date at which another is known to go on, or infinity. It looks at each. */
double pthreads_next_turn(const struct process *process);

/* The number of the thread that has the name. The main one has 0. */
unsigned pthreads_number(const struct process *process);

/* Gives the name to each thread in turn, from the main one on. `visit` must not suspend. */
void pthreads_each(struct process *process, void (*visit)(struct process *process, void *context),
                   void *context);

/* The same for one thread, if it is alive. */
void pthreads_visit(struct process *process, unsigned number,
                    void (*visit)(struct process *process, void *context), void *context);

/* The flops that stand for CPU time: of the thread that has the name, or of all there have been. */
double pthreads_cpu_flops(const struct process *process, bool is_of_all);

/* The cores of its host that the process can count on. */
int pthreads_cores(const struct process *process);

/* Gives the resident process's OpenMP runtime, if there is one, a thread for each such core. */
void pthreads_size_teams(const struct process *process);

#endif
