/* For the waits that give up a mutex. Both are for a meeting that has begun. */
#ifndef ORRERY_LIBC_THREADS_LOCKS_H
#define ORRERY_LIBC_THREADS_LOCKS_H

#include "libc/threads/meeting.h"

int mutex_take(const struct meeting *meeting, pthread_mutex_t *mutex);
int mutex_give(const struct meeting *meeting, pthread_mutex_t *mutex);

#endif
