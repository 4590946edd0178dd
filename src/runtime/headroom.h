/* How much more memory the job can take before the kernel would kill it. */
#ifndef ORRERY_RUNTIME_HEADROOM_H
#define ORRERY_RUNTIME_HEADROOM_H

/* In bytes; infinite where the files do not say. */
struct headroom {
    double available, total;
};

/*
 * The tightest of the machine's memory and the limits of our control groups. `root` is where /proc
 * and /sys are: "" except in tests. It does not use the heap, and may run in a signal handler.
 */
struct headroom headroom_measure(const char *root);

#endif
