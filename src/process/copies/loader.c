#include "process/copies/loader.h"

#include "base/memory.h"
#include "process/copies/doors.h"
#include "process/copies/lookup.h"
#include "process/copies/rebinding.h"
#include "process/image/addresses.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdlib.h>

_Thread_local unsigned loader_lock_depth;

static void *look_in(void *handle, const char *name, const char *version)
{
    return version ? dlvsym(handle, name, version) : dlsym(handle, name);
}

/* The two special handles depend on the caller, whom the loader would take us for. */
static void *find_symbol(const void *caller, void *handle, const char *name, const char *version)
{
    uintptr_t place = (uintptr_t)address_in_original(caller);
    void *next = handle == RTLD_NEXT ? lookup_next_handle(place, name) : NULL;
    void *found = look_in(next ? next : handle, name, version);
    struct object user;

    if (!found && handle == RTLD_DEFAULT && lookup_object(place, &user))
        found = look_in(lookup_handle(&user), name, version);
    return (void *)rebinding_meaning(image_here(), (uintptr_t)found, name);
}

static void *own_dlsym(void *handle, const char *name)
{
    return find_symbol(__builtin_return_address(0), handle, name, NULL);
}

static void *own_dlvsym(void *handle, const char *name, const char *version)
{
    return find_symbol(__builtin_return_address(0), handle, name, version);
}

static int own_dladdr1(const void *address, Dl_info *place, void **extra, int flags)
{
    const void *meant = (const void *)door_target((uintptr_t)address);
    const void *original = address_in_original(meant);
    uintptr_t shift = (uintptr_t)meant - (uintptr_t)original;

    if (!dladdr1(original, place, extra, flags))
        return 0;
    place->dli_fbase = (char *)place->dli_fbase + shift;
    if (place->dli_saddr)
        place->dli_saddr = (char *)place->dli_saddr + shift;
    return 1;
}

static int own_dladdr(const void *address, Dl_info *place)
{
    return own_dladdr1(address, place, NULL, 0);
}

/* Free it. */
static void **originals_of(void *const *frames, int count)
{
    void **originals = allocate(count > 0 ? (size_t)count : 1, sizeof *originals);

    for (int i = 0; i < count; i++)
        originals[i] = (void *)address_in_original(frames[i]);
    return originals;
}

static char **own_backtrace_symbols(void *const *frames, int count)
{
    void **originals = originals_of(frames, count);
    char **texts = backtrace_symbols(originals, count);

    free(originals);
    return texts;
}

static void own_backtrace_symbols_fd(void *const *frames, int count, int file)
{
    for (int i = 0; i < count; i++)
        backtrace_symbols_fd((void *[]){(void *)address_in_original(frames[i])}, 1, file);
}

/* Unwinders call this and the next, on workers too. */
static int own_dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context)
{
    loader_lock_depth++;

    int result = image_each_object(image_of_this_thread(), visit, context);
    loader_lock_depth--;
    return result;
}

#ifdef DLFO_EH_SEGMENT_TYPE
static int own_dl_find_object(void *address, struct dl_find_object *found)
{
    const struct object *object = image_object_at(image_of_this_thread(), address);
    uintptr_t shift = object ? object_shift(object) : 0;

    if (_dl_find_object((char *)address - shift, found) != 0)
        return -1;
    found->dlfo_map_start = (char *)found->dlfo_map_start + shift;
    found->dlfo_map_end = (char *)found->dlfo_map_end + shift;
    if (found->dlfo_eh_frame)
        found->dlfo_eh_frame = (char *)found->dlfo_eh_frame + shift;
    return 0;
}
#endif

void loader_replace_functions(void)
{
    rebinding_replace("dlsym", door_to_own((uintptr_t)own_dlsym));
    rebinding_replace("dlvsym", door_to_own((uintptr_t)own_dlvsym));
    rebinding_replace("dladdr", door_to_own((uintptr_t)own_dladdr));
    rebinding_replace("dladdr1", door_to_own((uintptr_t)own_dladdr1));
    rebinding_replace("backtrace_symbols", door_to_own((uintptr_t)own_backtrace_symbols));
    rebinding_replace("backtrace_symbols_fd", door_to_own((uintptr_t)own_backtrace_symbols_fd));
    rebinding_replace("dl_iterate_phdr", (uintptr_t)own_dl_iterate_phdr);
#ifdef DLFO_EH_SEGMENT_TYPE
    rebinding_replace("_dl_find_object", (uintptr_t)own_dl_find_object);
#endif
}
