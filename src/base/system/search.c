#include "base/system/search.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

char *search_folders(const char *folders, const char *name, bool (*is_wanted)(const char *path))
{
    while (folders && *(folders += strspn(folders, ":"))) {
        int length = (int)strcspn(folders, ":");
        char *path = format_text("%.*s/%s", length, folders, name);

        if (is_wanted(path))
            return path;
        free(path);
        folders += length;
    }
    return NULL;
}
