/*
 * A window is the time between two interruptions by a probe. The program runs for only part of it:
 * in a virtual machine, the signals at its ends take tens of microseconds.
 */
#ifndef ORRERY_COMPUTE_TRAFFIC_WINDOWS_H
#define ORRERY_COMPUTE_TRAFFIC_WINDOWS_H

#include <stdbool.h>

/* The seconds that are planned for the first of a probe. */
#define FIRST_WINDOW 50e-6

struct window {
    double planned, seconds;
};

/* The seconds for which the program has run in it. */
double window_running(struct window window);

/* For a second window that should last that long. Some are longer, so that they can be compared. */
double window_plan_second(double seconds);

/*
 * One sweep has moved by so many bytes in each of two windows. They lose as much as each other, so
 * their difference shows its speed, and the loss. Returns false if it was not steady.
 */
bool windows_compare(struct window first, double first_bytes, struct window second,
                     double second_bytes);

#endif
