/* `smpirun -check`: the errors that a real MPI hides, until the day that it does not. */
#ifndef ORRERY_CHECK_STRICT_STRICT_H
#define ORRERY_CHECK_STRICT_STRICT_H

#include "process/process.h"

/* Call it before any rank runs. */
void strict_start(void);

/*
 * Just before main(). What our own calls have left on the stack differs between ranks and runs, and
 * would decide whether data that the program never set looks the same.
 */
void strict_clear_stack(const struct process *self);

/* Says how the checker has led the job to its deadlock. It takes the place of deadlock_report(). */
void strict_report_deadlock(void);

/* Once every rank has ended: gives the verdict, and false if an error was found. */
bool strict_conclude(void);

#endif
