/* The futex system call, as runtimes make it for themselves. */
#ifndef ORRERY_LIBC_THREADS_FUTEXES_H
#define ORRERY_LIBC_THREADS_FUTEXES_H

#include "process/image/object.h"

/* As syscall(SYS_futex, ...), with its six arguments. */
long futex_call(const long *arguments, const void *caller);

/* GCC's OpenMP has the instruction in its own code. From now on that comes to futex_call() too. */
void futexes_divert(const struct object *runtime);

#endif
