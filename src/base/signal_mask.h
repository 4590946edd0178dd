/* The kernel's signal mask for the calling thread, past the stand-ins. Async-signal-safe. */
#ifndef ORRERY_BASE_SIGNAL_MASK_H
#define ORRERY_BASE_SIGNAL_MASK_H

#include <pthread.h>
#include <signal.h>

/* As sigprocmask. */
void signal_mask_change(int how, const sigset_t *mask, sigset_t *previous);

/* No signal comes between these two. */
sigset_t signal_mask_block_all(void);
void signal_mask_restore(const sigset_t *previous);

/* The thread will start with all blocked. This one is not async-signal-safe. */
void signal_mask_block_new_thread(pthread_attr_t *attributes);

#endif
