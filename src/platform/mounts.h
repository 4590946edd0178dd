/* Which of a host's disks a file is on. */
#ifndef ORRERY_PLATFORM_MOUNTS_H
#define ORRERY_PLATFORM_MOUNTS_H

#include "platform/platform.h"

/* The longest mount point that the name starts with, or else the first. NULL if it has no disk. */
const struct mount *mount_of_file(const struct host_spec *host, const char *name);

/* NULL unless the content of the mount's disk has the file. */
const struct listed_file *mount_find_listed(const struct mount *mount, const char *name);

#endif
