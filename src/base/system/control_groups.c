#include "base/system/control_groups.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LONGEST_FILE = 8192
};

const char *kernel_file_read(const char *folder, const char *name)
{
    static char path[2 * PATH_MAX];
    static char text[LONGEST_FILE] = "\n";
    long length = 0;

    snprintf(path, sizeof path, "%s/%s", folder, name);
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        length = syscall(SYS_read, file, text + 1, sizeof text - 2);
        syscall(SYS_close, file);
    }
    text[length > 0 ? length + 1 : 1] = '\0';
    return text;
}

double kernel_file_number(const char *text, const char *key, double otherwise)
{
    const char *start = strstr(text, key);
    char *end = NULL;

    if (!start)
        return otherwise;
    start += strlen(key);
    double number = (double)strtoull(start, &end, 10);
    return end == start ? otherwise : number;
}

void control_groups_visit(const char *root, const struct hierarchy *hierarchy,
                          void (*visit)(const char *folder, void *context), void *context)
{
    static char group[PATH_MAX];
    const char *name = strstr(kernel_file_read(root, "proc/self/cgroup"), hierarchy->marker);

    if (!name)
        return;
    name += strlen(hierarchy->marker);
    snprintf(group, sizeof group, "%s%s%.*s", root, hierarchy->mount, (int)strcspn(name, "\n"),
             name);

    const char *top = group + strlen(root) + strlen(hierarchy->mount);
    for (char *end = strchr(group, '\0'); end && end >= top; end = strrchr(group, '/')) {
        *end = '\0';
        visit(group, context);
    }
}
