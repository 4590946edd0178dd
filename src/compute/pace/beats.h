/*
 * The timers of this machine and of its hypervisor interrupt bursts, and no clock shows it. But
 * they keep a beat in real time, which a program's own extra work does not.
 */
#ifndef ORRERY_COMPUTE_PACE_BEATS_H
#define ORRERY_COMPUTE_PACE_BEATS_H

/* A burst that took longer than was expected of it. In real seconds. */
struct overrun {
    double start, expected, excess;
};

/* Learns from it. Returns how much of the excess is due to an interrupt that is known to recur. */
double beats_explain(struct overrun overrun);

#endif
