#include "process/copies/lookup.h"

#include "process/image/image.h"
#include "process/image/listing.h"
#include "process/image/real.h"

#include <dlfcn.h>

enum {
    VERSION_NUMBER = 0x7fff
};

struct search {
    uintptr_t address;
    const char *name;
    bool is_past;
    struct object object;
};

bool lookup_object(uintptr_t address, struct object *found)
{
    return listing_find(REAL(dl_iterate_phdr), address, found);
}

static unsigned version_number(const struct object *object, const ElfW(Sym) * symbol)
{
    const ElfW(Versym) *numbers = (const ElfW(Versym) *)object_tag_address(object, DT_VERSYM);

    return numbers ? numbers[symbol - object_symbols(object)] & VERSION_NUMBER : VER_NDX_GLOBAL;
}

static const char *version_needed(const struct object *user, const ElfW(Sym) * symbol)
{
    unsigned number = version_number(user, symbol);
    const char *entry = (const char *)object_tag_address(user, DT_VERNEED);

    while (entry && number > VER_NDX_GLOBAL) {
        const ElfW(Verneed) *library = (const ElfW(Verneed) *)entry;
        const char *item = entry + library->vn_aux;

        for (unsigned i = 0; i < library->vn_cnt; i++) {
            const ElfW(Vernaux) *version = (const ElfW(Vernaux) *)item;

            if ((version->vna_other & VERSION_NUMBER) == number)
                return object_text(user, version->vna_name);
            item += version->vna_next;
        }
        entry = library->vn_next ? entry + library->vn_next : NULL;
    }
    return NULL;
}

/* Such a definition, like our stand-ins, serves for any version. dlvsym() passes over it. */
static bool has_no_version(const void *definition, const char *name)
{
    struct object owner;
    const ElfW(Sym) *symbol =
        lookup_object((uintptr_t)definition, &owner) ? object_symbol(&owner, name) : NULL;

    return symbol && version_number(&owner, symbol) <= VER_NDX_GLOBAL;
}

static void *find_in(void *scope, const char *name, const char *version)
{
    void *first = dlsym(scope, name);
    void *exact = version ? dlvsym(scope, name, version) : NULL;

    return !exact || exact == first || (first && has_no_version(first, name)) ? first : exact;
}

/*
 * A program that takes the address of an import may give its own stub as that address. dlsym() then
 * does too, but calls must go to the function.
 */
static bool is_stub(const void *address, const char *name)
{
    const struct object *program = objects_program(&image_first()->objects);

    return range_holds(program->extent, (uintptr_t)address) && !object_defines(program, name);
}

void *lookup_import(const struct object *user, const ElfW(Sym) * symbol, void *handle)
{
    const char *name = object_text(user, symbol->st_name);
    const char *version = version_needed(user, symbol);
    void *definition = find_in(RTLD_DEFAULT, name, version);

    if (is_stub(definition, name))
        definition = find_in(lookup_next_handle((uintptr_t)definition, name), name, version);
    if (!definition && handle)
        definition = find_in(handle, name, version);
    dlerror();
    return definition;
}

void *lookup_handle(const struct object *object)
{
    return REAL(dlopen)(*object->name ? object->elf.dlpi_name : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

static int stop_at_next_definer(struct dl_phdr_info *elf, size_t size, void *context)
{
    struct search *search = context;
    bool was_past = search->is_past;

    (void)size;
    search->object = object_describe(elf);
    search->is_past |= range_holds(search->object.extent, search->address);
    return was_past && object_defines(&search->object, search->name);
}

void *lookup_next_handle(uintptr_t address, const char *name)
{
    struct search search = {.address = address, .name = name};

    return REAL(dl_iterate_phdr)(stop_at_next_definer, &search) ? lookup_handle(&search.object)
                                                                : NULL;
}
