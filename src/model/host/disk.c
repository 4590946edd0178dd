#include "model/host/disk.h"

#include "base/map.h"
#include "base/memory.h"
#include "platform/mounts.h"
#include "settings/settings.h"

/* A disk's work is counted in seconds, so that reads and writes can share it. */
static const struct crowd idle_disk = {.speed = 1, .servers = 1};

/* NULL stands for the shared file system. */
static struct crowd *crowd_of(const struct disk_spec *disk)
{
    static struct map crowds;
    void **slot = map_slot(&crowds, &disk, sizeof(void *));

    if (!*slot)
        *slot = duplicate(&idle_disk, 1, sizeof idle_disk);
    return *slot;
}

static bool crosses_network(const struct disk_access *access)
{
    return access->server != access->client && access->bytes > 0;
}

static void tell_crossing(struct disk_access *access, bool has_arrived)
{
    if (access->on_crossing && crosses_network(access))
        access->on_crossing(access, has_arrived);
}

static void cross(struct disk_access *access, uint32_t from, uint32_t to,
                  void (*arrived)(struct transfer *transfer))
{
    network_send(&access->transfer, from, to, access->bytes, arrived);
    tell_crossing(access, false);
}

static void on_delivered(struct transfer *transfer)
{
    struct disk_access *access = CONTAINER_OF(transfer, struct disk_access, transfer);

    tell_crossing(access, true);
    access->finish(access);
}

static void on_served(struct crowd_job *job)
{
    struct disk_access *access = CONTAINER_OF(job, struct disk_access, job);

    if (!access->is_write && crosses_network(access))
        cross(access, access->server, access->client, on_delivered);
    else
        access->finish(access);
}

static void on_received(struct transfer *transfer)
{
    struct disk_access *access = CONTAINER_OF(transfer, struct disk_access, transfer);

    if (access->is_write)
        tell_crossing(access, true);
    crowd_join(access->disk, &access->job, access->seconds_alone, on_served);
}

static void on_arrival(struct event *event)
{
    struct disk_access *access = CONTAINER_OF(event, struct disk_access, arrival);

    if (access->is_write && crosses_network(access))
        cross(access, access->client, access->server, on_received);
    else
        on_received(&access->transfer);
}

void disk_start(struct disk_access *access, const struct cpu *host, const char *file_name,
                double bytes, bool is_write, void (*finish)(struct disk_access *access))
{
    const struct disk_spec shared = {.read_bandwidth = settings.file_read_bandwidth,
                                     .write_bandwidth = settings.file_write_bandwidth};
    const struct mount *mount = mount_of_file(host->spec, file_name);
    const struct disk_spec *spec = mount ? mount->disk : &shared;

    *access = (struct disk_access){
        .disk = crowd_of(mount ? spec : NULL),
        .client = host->host,
        .server = mount && mount->is_remote ? mount->server : host->host,
        .bytes = bytes,
        .seconds_alone = bytes / (is_write ? spec->write_bandwidth : spec->read_bandwidth),
        .is_write = is_write,
        .finish = finish};
    event_schedule(&access->arrival, engine_now + (mount ? 0 : settings.file_latency), on_arrival);
}
