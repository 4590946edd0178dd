/*
 * How long file accesses take. A host uses the disks that it has or mounts, and those with none
 * share one file system. The reads and writes in progress on a disk get equal shares of its time.
 * With another host's disk, the data cross the network before a write and after a read.
 */
#ifndef ORRERY_MODEL_HOST_DISK_H
#define ORRERY_MODEL_HOST_DISK_H

#include "model/crowd.h"
#include "model/host/cpu.h"
#include "model/network/network.h"

/* Embedded in its owner. */
struct disk_access {
    struct event arrival;
    struct crowd_job job;
    struct transfer transfer;
    struct crowd *disk;
    uint32_t client, server;
    double bytes, seconds_alone;
    bool is_write;
    void (*finish)(struct disk_access *access);
    /* May be set once it has started, to hear when its data leave a host and reach the other. */
    void (*on_crossing)(struct disk_access *access, bool has_arrived);
};

/* Starts the access at the engine's date. `finish` is called from an event. */
void disk_start(struct disk_access *access, const struct cpu *host, const char *file_name,
                double bytes, bool is_write, void (*finish)(struct disk_access *access));

#endif
