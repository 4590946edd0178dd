/*
 * The job's standard output and error. All that processes write there passes through here, so that
 * their lines never mix, and can be labelled. Nothing here suspends, and any thread may call it.
 */
#ifndef ORRERY_PROCESS_CONSOLE_H
#define ORRERY_PROCESS_CONSOLE_H

#include "process/image/real.h"
#include "process/process.h"

#include <stdio.h>

enum {
    STANDARD_DESCRIPTORS = 3
};

/* What the program knows as stdout and stderr. */
extern FILE *console_output, *console_errors;

/* Where the resident process's descriptors 1 and 2 lead: to the job's 1 or 2, or elsewhere (0). */
extern int console_routes[STANDARD_DESCRIPTORS];

/* Replaces stdout and stderr. Call it before any constructor can note their values. */
void console_open(void);

/* Takes bytes that the resident process writes to its descriptor 1 or 2. False sets errno. */
bool console_write(int descriptor, const char *bytes, size_t length);

/* Keeps other kernel threads out. */
void console_lock(void);
void console_unlock(void);

/* Sends on all that can be sent without cutting a line. False sets errno. */
bool console_flush(void);

/* From now on, sends each line as soon as it is whole. */
void console_stop_buffering(void);

/* The job's descriptor 1 or 2 is to be reached through this copy from now on. */
void console_move(int descriptor, int copy);

/* Takes what the resident process has left in the streams' buffers, before another is resident. */
static inline void console_collect(void)
{
    if (UNLIKELY(console_output->_IO_write_ptr != console_output->_IO_write_base))
        REAL(fflush_unlocked)(console_output);
}

/* The resident process will never finish the lines that it has begun. */
void console_end_process(struct process *self);

/*
 * For a signal handler: sends out all that has been printed, then calls `then`. If the signal came
 * in the middle of our work, it returns, and both happen once that is done.
 */
void console_salvage(void (*then)(void));

/* What is written from now on is the job's, not a process's. */
void console_end_job(void);

#endif
