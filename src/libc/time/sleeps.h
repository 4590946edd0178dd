/* For threads whose clocks are simulated. Each returns the seconds that a signal cut off. */
#ifndef ORRERY_LIBC_TIME_SLEEPS_H
#define ORRERY_LIBC_TIME_SLEEPS_H

double sleep_simulated(double seconds);

/* Only moves the clock, for a wait that has really happened. */
double sleep_account(double seconds);

#endif
