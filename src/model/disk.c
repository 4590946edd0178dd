#include "model/disk.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/settings.h"

/* A disk's work is counted in seconds, so that reads and writes can share it. */
static const struct crowd idle_disk = {.speed = 1, .servers = 1};

static struct crowd *disk_of(const struct cpu *host)
{
    static struct map disks;
    uint32_t key = host->spec->disk ? host->host : UINT32_MAX;
    void **slot = map_slot(&disks, &key, sizeof key);

    if (!*slot)
        *slot = duplicate(&idle_disk, 1, sizeof idle_disk);
    return *slot;
}

static void on_served(struct crowd_job *job)
{
    struct disk_access *access = CONTAINER_OF(job, struct disk_access, job);

    access->finish(access);
}

static void on_arrival(struct event *event)
{
    struct disk_access *access = CONTAINER_OF(event, struct disk_access, arrival);

    crowd_join(access->disk, &access->job, access->seconds_alone, on_served);
}

void disk_start(struct disk_access *access, const struct cpu *host, double bytes, bool is_write,
                void (*finish)(struct disk_access *access))
{
    const struct disk_spec shared = {settings.file_read_bandwidth, settings.file_write_bandwidth};
    const struct disk_spec *spec = host->spec->disk ? host->spec->disk : &shared;
    double latency = host->spec->disk ? 0 : settings.file_latency;

    *access = (struct disk_access){
        .disk = disk_of(host),
        .seconds_alone = bytes / (is_write ? spec->write_bandwidth : spec->read_bandwidth),
        .finish = finish};
    event_schedule(&access->arrival, engine_now + latency, on_arrival);
}
