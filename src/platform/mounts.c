#include "platform/mounts.h"

#include <string.h>

/* What follows the mount point in the name, or NULL if the file is elsewhere. */
static const char *name_on_disk(const struct mount *mount, const char *name)
{
    size_t length = strlen(mount->point);

    while (length > 0 && mount->point[length - 1] == '/')
        length--;
    return strncmp(name, mount->point, length) == 0 && name[length] == '/' ? name + length : NULL;
}

const struct mount *mount_of_file(const struct host_spec *host, const char *name)
{
    const struct mount *best = NULL;

    for (const struct mount *mount = host->mounts; mount; mount = mount->next)
        if (name_on_disk(mount, name) && (!best || strlen(mount->point) > strlen(best->point)))
            best = mount;
    return best ? best : host->mounts;
}

static const char *without_root(const char *name)
{
    return name + (strncmp(name, "./", 2) == 0 ? 2 : strspn(name, "/"));
}

const struct listed_file *mount_find_listed(const struct mount *mount, const char *name)
{
    const char *inside = name_on_disk(mount, name);
    const char *wanted = without_root(inside ? inside : name);

    for (size_t i = 0; i < mount->disk->listed_count; i++)
        if (strcmp(without_root(mount->disk->listed[i].name), wanted) == 0)
            return &mount->disk->listed[i];
    return NULL;
}
