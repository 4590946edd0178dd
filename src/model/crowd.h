/*
 * Jobs that share some servers equally, such as a host's cores or a disk. They all advance at one
 * speed. So one counter, of the work that each has been given, serves them all, and a job ends when
 * the counter reaches its mark.
 */
#ifndef ORRERY_MODEL_CROWD_H
#define ORRERY_MODEL_CROWD_H

#include "base/heap.h"
#include "engine/engine.h"

/* Set the first two fields, and zero the rest. */
struct crowd {
    double speed; /* work a second of one server, which is the most that a job gets */
    int servers;
    struct heap jobs;
    double work_given, counted_at;
    struct event next_end;
};

/* Embedded in its owner. */
struct crowd_job {
    struct heap_node in_crowd;
    void (*finish)(struct crowd_job *job);
};

/* Starts the job at the engine's date. `finish` is called from an event. */
void crowd_join(struct crowd *crowd, struct crowd_job *job, double work,
                void (*finish)(struct crowd_job *job));

/* Ends the job at the engine's date, without its `finish`. Its work may have been infinite. */
void crowd_leave(struct crowd *crowd, struct crowd_job *job);

/* From the engine's date on. It may be 0. */
void crowd_set_speed(struct crowd *crowd, double speed);

#endif
