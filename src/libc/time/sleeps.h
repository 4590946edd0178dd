/* For threads whose clocks are simulated. It returns the seconds that a signal cut off. */
#ifndef ORRERY_LIBC_TIME_SLEEPS_H
#define ORRERY_LIBC_TIME_SLEEPS_H

double sleep_simulated(double seconds);

#endif
