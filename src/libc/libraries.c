/* dlopen(), whose libraries have private globals too. */
#include "libc/stand_in.h"

#include "abi/watch.h"
#include "base/memory.h"
#include "base/text.h"
#include "compute/intercept/intercept.h"
#include "engine/stacks.h"
#include "libc/libraries.h"
#include "process/image/addresses.h"
#include "process/image/mpi_objects.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void __gmon_start__(void);

/* Every library calls this, for a profiler, as its first step after the loader's relocations. */
EXPORTED UNSANITIZED void __gmon_start__(void)
{
    stacks_notice_libraries();
    plugins_notice_construction();
}

void (*libraries_on_open)(const struct image *image);

static char *search_for(void *caller, const char *name)
{
    Dl_serinfo size;
    char *path = NULL;

    if (dlinfo(caller, RTLD_DI_SERINFOSIZE, &size) != 0)
        return NULL;

    Dl_serinfo *folders = allocate(1, size.dls_size);
    *folders = size;
    dlinfo(caller, RTLD_DI_SERINFO, folders);
    for (unsigned i = 0; i < size.dls_cnt && !path; i++) {
        const Dl_serpath *folder = (const Dl_serpath *)folders->dls_serpath + i;
        path = format_text("%s/%s", folder->dls_name, name);
        if (REAL(access)(path, R_OK) != 0) {
            free(path);
            path = NULL;
        }
    }
    free(folders);
    return path;
}

/* The handle of the object that the code is in, or NULL. */
static struct link_map *map_at(const void *code)
{
    struct link_map *map = NULL;
    Dl_info place;

    return dladdr1(address_in_original(code), &place, (void **)&map, RTLD_DL_LINKMAP) ? map : NULL;
}

/* A library that all programs share opens its own among the first program's. */
static struct image *image_of_caller(const void *code)
{
    if (!image_here()->guest || objects_acts_for_rank(code))
        return image_here();

    struct link_map *map = map_at(code);
    Lmid_t space = LM_ID_NEWLM;
    if (map)
        dlinfo(map, RTLD_DI_LMID, &space);
    return space == LM_ID_BASE ? image_first() : image_here();
}

/* The loader searches the caller's RUNPATH and expands its $ORIGIN, but it takes us for the caller.
 */
static char *as_caller_means(const struct image *image, const void *code, const char *name)
{
    static char origin[PATH_MAX];
    const char *rest = text_after(name, text_after(name, "${") ? "${ORIGIN}" : "$ORIGIN");
    struct link_map *caller = objects_keep_private(code) ? map_at(code) : NULL;
    char *path = NULL;

    if (!caller)
        caller = image_open(image, NULL, RTLD_LAZY);
    if (rest) {
        if (realpath(*caller->l_name ? caller->l_name : image_file(image), origin))
            path = format_text("%.*s%s", (int)(strrchr(origin, '/') - origin), origin, rest);
    } else if (!strchr(name, '/') && !image_open(image, name, RTLD_LAZY | RTLD_NOLOAD)) {
        path = search_for(caller, name);
    }
    return path ? path : duplicate_text(name);
}

static bool keeps_private(const void *caller)
{
    /* A library that is not copied would be bound to another rank's globals. */
    if ((in_forked_child && !image_is_copied(image_here())) ||
        (process_resident() && !settings.privatize))
        return false;
    return objects_acts_for_rank(caller);
}

/* The loader holds a lock while it runs constructors, so the burst ends: no rank is switched then.
 */
EXPORTED void *dlopen(const char *name, int flags)
{
    const void *caller = __builtin_return_address(0);
    struct image *image = image_of_caller(caller);

    if (!name || !*name)
        return image_open(image, name, flags);

    struct process *self = burst_interrupt();
    char *path = as_caller_means(image, caller, name);
    const char *meant = mpi_objects_redirect(image, path);
    void *handle =
        keeps_private(caller) ? plugins_open(meant, flags) : image_open(image, meant, flags);

    if (self && mpi_objects_abi(&self->image->objects) && getenv(WATCH_REFUSES))
        unsetenv(WATCH_REFUSES);
    stacks_notice_libraries();
    if (self && handle) {
        intercept_notice_objects();
        libraries_on_open(self->image);
    }
    free(path);
    burst_resume(self);
    return handle;
}

EXPORTED int dlclose(void *handle)
{
    struct process *self = burst_interrupt();
    int result = plugins_close(handle);

    burst_resume(self);
    return result;
}
