/* Measures the CPU time of the simulation's thread, one interval at a time, with few system calls.
 */
#ifndef ORRERY_COMPUTE_PACE_STOPWATCH_H
#define ORRERY_COMPUTE_PACE_STOPWATCH_H

#include <stdint.h>

/* Real seconds since some fixed date. */
double stopwatch_wall_time(void);

/* Those that this thread has run for. It costs a system call. */
double stopwatch_cpu_time(void);

/* Finds what a measurement costs. Call it once, before any other. */
void stopwatch_calibrate(void);

void stopwatch_start(void);

/* For a handler: the time since that stopwatch_wall_time() was ours. */
void stopwatch_leave_out(double since);

/* Right after the start: what we have yet to do before the program runs, and before we stop. */
void stopwatch_discount(double seconds);

/* In a burst at home: does work of our own, whose time is not counted. It keeps errno. */
void stopwatch_run_unmeasured(void (*work)(void *context), void *context);

/* The seconds since the start, less the cost of measuring and any time spent off the CPU. */
double stopwatch_stop(void);

/* After the start: what the interval has had before it. */
void stopwatch_add(double seconds);
double stopwatch_added(void);

/* The same for another kernel thread, which keeps one of these. Zero at first. */
struct stopwatch {
    struct {
        int64_t wall, cpu;
    } checkpoint;
    int64_t started_at, stopped_at;
    double added;
};

void stopwatch_start_own(struct stopwatch *watch);
void stopwatch_discount_own(struct stopwatch *watch, double seconds);
double stopwatch_stop_own(struct stopwatch *watch);

struct stopwatch *stopwatch_at_home(void);

/* A pause is known by its start, which needs no watch: to find that may miss the cache. */
int64_t stopwatch_pause(void);
void stopwatch_go_on(struct stopwatch *watch, int64_t pause);

/* The seconds before it, any off the CPU included. */
double stopwatch_until(const struct stopwatch *watch, int64_t pause);

/* That of its thread, or a little more. */
double stopwatch_cpu_time_at_start(const struct stopwatch *watch);

#endif
