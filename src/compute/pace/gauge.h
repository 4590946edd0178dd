/*
 * Finds whether a thread has a whole core of this machine. No clock shows it when another job runs
 * on the core's other hardware thread, yet code then takes up to twice as long.
 */
#ifndef ORRERY_COMPUTE_PACE_GAUGE_H
#define ORRERY_COMPUTE_PACE_GAUGE_H

/* Seconds for which a reading is good. It takes about one microsecond. */
#define READING_LIFE 200e-6

/* The strain of an efficiency core, which is not measured. */
#define STRAIN_OF_SMALL_CORE (-1.0F)

/*
 * One for each kernel thread, and zero at first. A *strain* is the time of code that needs the
 * whole width of a core, over that of code which needs little of it. The clock's frequency cancels
 * out.
 */
struct gauge {
    double read_at;
    float strain;
};

/* That of the simulation's thread, also while it is a worker. */
extern struct gauge gauge_at_home;

/* Computation on one kernel thread, with the strains at its two ends. */
struct stint {
    double seconds;
    float first, last;
    double ended_at; /* in real time */
};

/* Once, before any other. */
void gauges_start(void);

/* Right after the calling thread has computed for that long. */
struct stint gauge_stint(struct gauge *gauge, double seconds);

/* Moves the calling thread to another of its allowed cores, if it has one. Keeps errno. */
void gauge_change_core(void);

#endif
