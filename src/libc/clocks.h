/* The C library's clocks and sleeps, in simulated time. */
#ifndef ORRERY_LIBC_CLOCKS_H
#define ORRERY_LIBC_CLOCKS_H

/* Chooses the date at which the calendar starts. The settings must be final. */
void clocks_start(void);

#endif
