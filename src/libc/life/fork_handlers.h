/* The handlers of pthread_atfork(), which are each rank's own. */
#ifndef ORRERY_LIBC_LIFE_FORK_HANDLERS_H
#define ORRERY_LIBC_LIFE_FORK_HANDLERS_H

#include <stdbool.h>

/* Set by a thread for the length of its vfork(). */
extern _Thread_local bool fork_handlers_are_skipped;

/* Those that the resident rank has from a library that it is closing. */
void fork_handlers_remove(const void *object);

#endif
