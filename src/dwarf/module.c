#include "dwarf/module.h"

#include "base/memory.h"
#include "base/text.h"
#include "process/image/addresses.h"
#include "process/image/image.h"
#include "process/image/listing.h"
#include "process/image/real.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only where distributions put them: libdw's own search may go to the network. */
static int open_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found)
{
    enum {
        LONGEST_ID = 64
    };
    const unsigned char *id = NULL;
    GElf_Addr address = 0;
    char digits[2 * LONGEST_ID + 1];
    int length = elfutils.dwfl_module_build_id(module, &id, &address);

    (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    if (length < 2 || length > LONGEST_ID)
        return -1;
    for (size_t i = 0; i < (size_t)length; i++)
        snprintf(digits + 2 * i, 3, "%02x", id[i]);

    char *path = format_text("/usr/lib/debug/.build-id/%.2s/%s.debug", digits, digits + 2);
    int descriptor = REAL(open)(path, O_RDONLY | O_CLOEXEC);
    free(path);
    return descriptor;
}

static int open_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base;
    (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

bool module_is_programs(const struct module *module)
{
    const struct object *object = &module->object;

    if (object_is_linear_algebra(object))
        return true;
    return objects_keep_private((const void *)object->extent.start) &&
           !text_after(object->name, "liborrery_");
}

/* Free it. */
static char *file_of(const struct object *object)
{
    Dl_info info;
    void *handle = NULL;
    char folder[PATH_MAX];

    for (const struct image *image = image_first(); image; image = image->next)
        if (object->extent.start == objects_program(&image->objects)->extent.start)
            return duplicate_text(image_file(image));
    /* The working folder may have changed since it was loaded. */
    if (object->elf.dlpi_name[0] != '/' && strchr(object->elf.dlpi_name, '/') &&
        dladdr1((const void *)object->extent.start, &info, &handle, RTLD_DL_LINKMAP) &&
        dlinfo(handle, RTLD_DI_ORIGIN, folder) == 0)
        return format_text("%s/%s", folder, object->name);
    return duplicate_text(object->elf.dlpi_name);
}

void module_open(struct module *module)
{
    /* The C library's debug file would take a good part of a second to unpack. */
    static const Dwfl_Callbacks thorough = {.find_debuginfo = open_debug_file},
                                quick = {.find_debuginfo = open_no_debug_file};
    char *file = file_of(&module->object);

    module->path = realpath(file, NULL);
    if (!module->path)
        module->path = duplicate_text(file);
    if (elfutils_load()) {
        module->session = elfutils.dwfl_begin(module_is_programs(module) ? &thorough : &quick);
        module->contents = elfutils.dwfl_report_elf(module->session, file, file, -1,
                                                    module->object.elf.dlpi_addr, true);
        elfutils.dwfl_report_end(module->session, NULL, NULL);
    }
    free(file);
}

void module_close(struct module *module)
{
    if (module->session)
        elfutils.dwfl_end(module->session);
    free(module->path);
}

const struct module *module_at(uintptr_t address)
{
    static struct {
        struct module **items;
        size_t count, capacity;
    } kept;
    struct object object;

    for (size_t i = 0; i < kept.count; i++)
        if (range_holds(kept.items[i]->object.extent, address))
            return kept.items[i];
    if (object_at((const void *)address))
        object = *object_at((const void *)address);
    else if (!listing_find(listing_of_job, address, &object))
        return NULL;

    struct module *module = allocate_zeroed(1, sizeof *module);
    module->object = object;
    module_open(module);
    kept.items = make_room(kept.items, kept.count, &kept.capacity, sizeof(struct module *));
    return kept.items[kept.count++] = module;
}

Dwarf_Die *module_next_unit(const struct module *module, Dwarf_Die *unit, Dwarf_Addr *bias)
{
    return module->contents ? elfutils.dwfl_module_nextcu(module->contents, unit, bias) : NULL;
}

/* Unit by unit, as Clang writes no table of their addresses. */
Dwarf_Die *module_unit_at(const struct module *module, uintptr_t address, Dwarf_Addr *bias)
{
    for (Dwarf_Die *unit = NULL; (unit = module_next_unit(module, unit, bias));)
        if (elfutils.dwarf_haspc(unit, address - *bias) > 0)
            return unit;
    return NULL;
}

/* libdw looks through all symbols each time, which takes a millisecond in a large library. */
const char *module_symbol_at(const struct module *module, uintptr_t address)
{
    static struct {
        struct found_symbol {
            struct range extent;
            const char *name;
        } * items;
        size_t count, capacity;
    } found;
    GElf_Off offset = 0;
    GElf_Sym entry;

    for (size_t i = 0; i < found.count; i++)
        if (range_holds(found.items[i].extent, address))
            return found.items[i].name;

    const char *name = module->contents
                           ? elfutils.dwfl_module_addrinfo(module->contents, address, &offset,
                                                           &entry, NULL, NULL, NULL)
                           : NULL;
    if (name) {
        found.items = make_room(found.items, found.count, &found.capacity, sizeof *found.items);
        found.items[found.count++] =
            (struct found_symbol){{address - offset, address - offset + entry.st_size}, name};
    }
    return name;
}
