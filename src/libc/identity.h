#ifndef ORRERY_LIBC_IDENTITY_H
#define ORRERY_LIBC_IDENTITY_H

#include "process/process.h"

#include <sys/types.h>

/* What getpid() gives the rank. */
pid_t identity_of(const struct process *process);

/* The rank that getpid() gives that number, or NULL. */
struct process *identity_find(pid_t pid);

/* The kernel knows the resident rank's folder in /proc by another name. Valid until the next call.
 */
const char *identity_real_path(const char *path);

/* What gettid() gives a thread that a rank has started. 0 for any other caller. */
pid_t identity_of_thread(void);

#endif
