/* Hosts' disks, and the disks of others that they mount. */
#include "platform/read/loader.h"

#include "base/claims.h"
#include "base/lines.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static double read_size(struct property size)
{
    double bytes = INFINITY;

    if (size.element && (!units_parse(size.value, QUANTITY_SIZE, &bytes) || bytes < 0))
        XML_REFUSE(size.element, "size=\"%.200s\" is not %s", size.value,
                   units_describe(QUANTITY_SIZE));
    return bytes;
}

static void read_listed_files(struct loader *loader, struct lines *lines, struct disk_spec *disk)
{
    struct listed_file *files = NULL;
    size_t capacity = 0;

    for (char *rest; (rest = lines_next(lines));) {
        const char *name = strtok_r(rest, BLANKS, &rest);
        struct listed_file file = {.line = lines->line};
        if (!name)
            continue;
        if (!units_parse(rest, QUANTITY_SIZE, &file.bytes) || file.bytes < 0)
            die_at(lines->path, lines->line, "expected the name of a file and its size in bytes");
        file.name = keep_text(loader, name);
        files = make_room(files, disk->listed_count, &capacity, sizeof file);
        files[disk->listed_count++] = file;
    }
    disk->listed = platform_adopt(loader->platform, files);
}

/* Times do not depend on the list, so a platform that has lost it is still of use. */
static void read_content(struct loader *loader, struct property content, struct disk_spec *disk)
{
    if (!content.element || !*content.value)
        return;

    char *path = platform_adopt(loader->platform, locate_file(content.element, content.value));
    struct lines *lines = lines_open(path);

    if (!lines) {
        XML_WARN(content.element, "the disk starts empty, as its content %s cannot be read: %s",
                 path, strerror(errno));
        return;
    }
    claim_input(path, "a disk's content");
    disk->list_path = path;
    read_listed_files(loader, lines, disk);
    lines_close(lines);
}

/* In the order of the disks' names, which is SimGrid's. */
static void add_mount(struct loader *loader, struct host_spec *spec, struct mount mount)
{
    struct mount **place = &spec->mounts;

    while (*place && strcmp((*place)->disk->name, mount.disk->name) <= 0)
        place = &(*place)->next;
    mount.next = *place;
    *place = platform_adopt(loader->platform, duplicate(&mount, 1, sizeof mount));
}

void read_disk(struct loader *loader, const struct element *element, struct host_spec *spec)
{
    xml_check_attributes(element, "id read_bw write_bw");
    struct property point = find_property(element, "mount");
    struct disk_spec *disk = platform_adopt(loader->platform, allocate(1, sizeof *disk));

    *disk =
        (struct disk_spec){.name = keep_text(loader, xml_text(element, "id", "/")),
                           .read_bandwidth = xml_positive(element, "read_bw", QUANTITY_BANDWIDTH),
                           .write_bandwidth = xml_positive(element, "write_bw", QUANTITY_BANDWIDTH),
                           .size = read_size(find_property(element, "size"))};
    read_content(loader, find_property(element, "content"), disk);
    add_mount(loader, spec,
              (struct mount){.disk = disk,
                             .point = point.element ? keep_text(loader, point.value) : "/"});
}

void note_remote_disk(struct loader *loader, const struct element *element,
                      struct host_spec *pstates)
{
    struct property property = find_property(element, "remote_disk");

    if (!property.element)
        return;
    loader->remote_disks = make_room(loader->remote_disks, loader->remote_disk_count,
                                     &loader->remote_disk_capacity, sizeof *loader->remote_disks);
    loader->remote_disks[loader->remote_disk_count++] = (struct remote_disk){property, pstates};
}

static struct mount read_remote_mount(struct loader *loader, struct property property)
{
    char *server = platform_adopt(loader->platform, duplicate_text(property.value));
    struct mount mount = {.point = strsep(&server, ":"), .is_remote = true};
    const char *name = strsep(&server, ":");

    if (!server)
        XML_REFUSE(property.element, "remote_disk=\"%.200s\" is not MOUNT:DISK:HOST",
                   property.value);
    if (!platform_find_host(loader->platform, server, &mount.server))
        XML_REFUSE(property.element, "remote_disk: there is no host '%.200s'", server);

    const struct mount *own = platform_host(loader->platform, mount.server)->mounts;
    while (own && (own->is_remote || strcmp(own->disk->name, name) != 0))
        own = own->next;
    if (!own)
        XML_REFUSE(property.element, "remote_disk: the host '%.200s' has no disk '%.200s'", server,
                   name);
    mount.disk = own->disk;
    return mount;
}

void mount_remote_disks(struct loader *loader)
{
    for (size_t i = 0; i < loader->remote_disk_count; i++) {
        struct host_spec *pstates = loader->remote_disks[i].pstates;
        add_mount(loader, pstates, read_remote_mount(loader, loader->remote_disks[i].property));
        for (uint32_t pstate = 1; pstate < pstates->pstate_count; pstate++)
            pstates[pstate].mounts = pstates->mounts;
    }
    free(loader->remote_disks);
}
