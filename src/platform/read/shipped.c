#include "platform/read/shipped.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/system/own_folder.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXTENSION ".xml"

static int is_platform(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');

    return dot && strcmp(dot, EXTENSION) == 0;
}

static _Noreturn void refuse_name(const char *name, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_platform, alphasort);
    char *names = duplicate_text("");

    if (count <= 0)
        die("there is no platform '%s', and %s holds no shipped ones", name, folder);
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        char *longer = format_text("%s %.*s", names, (int)(strlen(file) - strlen(EXTENSION)), file);
        free(names);
        names = longer;
    }
    die("the platform '%s' is neither a file nor one of the shipped ones:%s", name, names);
}

static char *path_in(const char *folder, const char *name)
{
    char *path = format_text("%s/%s" EXTENSION, folder, name);

    if (access(path, F_OK) != 0)
        refuse_name(name, folder);
    return path;
}

char *shipped_path(const char *name)
{
    char *folder = path_from_own_folder(PLATFORMS_FROM_LIBDIR);
    char *path = path_in(folder, name);

    free(folder);
    return path;
}

static bool is_file(const char *name)
{
    struct stat status;

    return strchr(name, '/') || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode));
}

char *shipped_resolve(const char *name)
{
    return is_file(name) ? duplicate_text(name) : shipped_path(name);
}

char *shipped_resolve_in(const char *folder, const char *name)
{
    return is_file(name) ? duplicate_text(name) : path_in(folder, name);
}
