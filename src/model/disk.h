/*
 * How long file accesses take. A host that has a disk uses it, and all the others share one file
 * system. The reads and writes in progress on either get equal shares of its time.
 */
#ifndef ORRERY_MODEL_DISK_H
#define ORRERY_MODEL_DISK_H

#include "model/cpu.h"
#include "model/crowd.h"

/* Embedded in its owner. */
struct disk_access {
    struct event arrival;
    struct crowd_job job;
    struct crowd *disk;
    double seconds_alone;
    void (*finish)(struct disk_access *access);
};

/* Starts the access at the engine's date. `finish` is called from an event. */
void disk_start(struct disk_access *access, const struct cpu *host, double bytes, bool is_write,
                void (*finish)(struct disk_access *access));

#endif
