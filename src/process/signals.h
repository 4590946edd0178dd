/* Each process's signal dispositions, mask and pending signals. */
#ifndef ORRERY_PROCESS_SIGNALS_H
#define ORRERY_PROCESS_SIGNALS_H

#include "process/process.h"

#include <signal.h>

/* As sigaction(), for the resident process. */
int signals_set_action(int number, const struct sigaction *action, struct sigaction *previous);

/* From now on the mask goes with the resident process. Call it before the first change. */
void signals_keep_masks(void);

/*
 * At the engine's date, from an event or from any process. A handler runs when the process is
 * about to go on with its program, or at once and as a callback if it waits for other processes.
 */
void signals_post(struct process *to, int number);

/* Call it before the process can be sent one by the next two. */
void signals_expect_relays(struct process *self);

/* What the next signal of that number is to say of its origin. */
void signals_note_cause(struct process *to, const siginfo_t *cause);

/* From a signal handler, or from anywhere. It arrives when the process next runs its program. */
void signals_relay(struct process *to, const siginfo_t *cause);

/* If set, takes each SIGCHLD from the kernel, and says whether it has found the parent. */
extern bool (*signals_route_sigchld)(const siginfo_t *cause);

/* Passes a signal from outside on to each process that handles it. False if none does. */
bool signals_broadcast(const siginfo_t *cause);

bool signals_has_handler(int number);

/* Whether the process has a handler for any signal but those of a crash. */
bool signals_may_interrupt(const struct process *self);

/* Whether a call that the due signals interrupt is to go on after them. */
bool signals_due_restart(const struct process *self);

/* On the process's own stack, when `has_signals_due`. */
COLD void signals_take_due(struct process *self);

/* How many handlers have run in the resident process. */
unsigned signals_caught(void);

/* Once it has caught up: suspends until the date, a signal, or thread_resume(). */
void signals_await(struct process *self, double until);

/* Ends that for each of its threads. */
void signals_wake_waiters(const struct process *process);

/* Stops the job if the signal would end the resident process. Those of a crash are left alone. */
void signals_stop_if_fatal(int number);

/*
 * From now on, `take` is offered each trap instruction that any thread runs into, on that thread's
 * own stack. It says whether that was one of its own.
 */
void signals_share_traps(bool (*take)(ucontext_t *registers));

/* For another handler of SIGTRAP: makes that offer. */
bool signals_take_own_trap(const siginfo_t *cause, ucontext_t *registers);

/* Moves a process between its worker and the simulation's thread. */
#define RECALL_SIGNAL (SIGRTMAX - 4)

/*
 * First in a handler of faults. If it returns true, so should the handler. Through these hooks, it
 * takes a process that has failed on a worker home, where it fails again, or excuses a fault of
 * ours.
 */
bool signals_mend_fault(const siginfo_t *cause, ucontext_t *registers);
extern void (*signals_bring_fault_home)(ucontext_t *registers);
extern bool (*signals_excuse_fault)(ucontext_t *registers);

#endif
