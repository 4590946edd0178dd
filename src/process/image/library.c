#include "process/image/library.h"

#include "base/message.h"
#include "process/image/listing.h"
#include "process/image/real.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>

enum {
    MOST_LIBRARIES = 32
};

static const struct link_map *loaded[MOST_LIBRARIES];
static size_t loaded_count;

/* A library's code lies between its start and its dynamic section. */
bool library_holds(const void *code)
{
    for (size_t i = 0; i < loaded_count; i++)
        if ((uintptr_t)code >= loaded[i]->l_addr && (uintptr_t)code < (uintptr_t)loaded[i]->l_ld)
            return true;
    return false;
}

bool library_load(const char *soname, const struct import *imports, size_t count)
{
    void *library = REAL(dlopen)(soname, RTLD_NOW | RTLD_LOCAL);
    size_t found = 0;

    listing_widen();
    if (library && loaded_count < MOST_LIBRARIES &&
        dlinfo(library, RTLD_DI_LINKMAP, &loaded[loaded_count]) == 0)
        loaded_count++;
    for (; library && found < count; found++) {
        void *function = dlsym(library, imports[found].name);
        if (!function)
            break;
        memcpy(imports[found].pointer, &function, sizeof function);
    }
    if (found < count)
        warn("cannot load a library: %s", dlerror());
    return found == count;
}
