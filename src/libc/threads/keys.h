/* Thread-specific data. */
#ifndef ORRERY_LIBC_THREADS_KEYS_H
#define ORRERY_LIBC_THREADS_KEYS_H

/* Runs the destructors of the rank's keys for the calling thread, which is ending. */
void keys_destroy_values(void);

#endif
