#include "compute/intercept/symbols.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/image/image.h"
#include "process/image/real.h"

#include <stdlib.h>

static int add_if_new(struct dl_phdr_info *elf, size_t size, void *context)
{
    static struct map seen;
    struct symbol_files *files = context;
    const struct module file = {.object = object_describe(elf)};

    (void)size;
    if (!module_is_programs(&file))
        return 0;

    void **mark = map_slot(&seen, &file.object.extent, sizeof file.object.extent);
    if (*mark)
        return 0;
    *mark = &seen;
    files->items = make_room(files->items, files->count, &files->capacity, sizeof file);
    files->items[files->count++] = file;
    return 0;
}

struct symbol_files symbol_files_open_new(void)
{
    struct symbol_files files = {0};

    if (!elfutils_load())
        die("functions cannot be found by name without libdw");
    /* The loader's own, and no copies. */
    REAL(dl_iterate_phdr)(add_if_new, &files);
    for (const struct image *image = image_first(); image; image = image->next)
        if (image->guest)
            image_each_object(image, add_if_new, &files);
    for (size_t i = 0; i < files.count; i++)
        module_open(&files.items[i]);
    return files;
}

void symbol_files_close(struct symbol_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        module_close(&files->items[i]);
    free(files->items);
}

static const char *symbol_at(const struct module *file, int position, GElf_Sym *entry,
                             GElf_Addr *address)
{
    return elfutils.dwfl_module_getsym_info(file->contents, position, entry, address, NULL, NULL,
                                            NULL);
}

bool symbol_file_next(const struct module *file, int *position, struct function_symbol *symbol)
{
    for (int count = elfutils.dwfl_module_getsymtab(file->contents); *position < count;) {
        GElf_Sym entry;
        GElf_Addr address = 0;
        const char *name = symbol_at(file, (*position)++, &entry, &address);

        if (name && GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_shndx != SHN_UNDEF) {
            *symbol = (struct function_symbol){file, name, {address, address + entry.st_size}};
            return true;
        }
    }
    return false;
}

bool symbol_file_is_stripped(const struct module *file)
{
    for (int i = 0; i < elfutils.dwfl_module_getsymtab(file->contents); i++) {
        GElf_Sym entry;
        GElf_Addr address = 0;

        if (symbol_at(file, i, &entry, &address) && GELF_ST_TYPE(entry.st_info) == STT_FILE)
            return false;
    }
    return true;
}

struct inlining {
    const struct wanted_name *wanted;
    enum name_match least;
    bool is_fortran;
};

/* A function that no other file can call may have only its bare name. */
static bool is_wanted(Dwarf_Die *entry, const struct inlining *inlining)
{
    const char *symbol = entry_symbol(entry);

    if (!symbol)
        return false;
    if (inlining->is_fortran && !entry_text(entry, DW_AT_linkage_name))
        return strcasecmp(symbol, inlining->wanted->core) == 0;
    return symbol_match(symbol, inlining->wanted) >= inlining->least;
}

/* A function may be inlined into itself. */
static const char *find_inliner(Dwarf_Die *scope, const char *function,
                                const struct inlining *inlining)
{
    Dwarf_Die child;
    const char *found = NULL;

    FOR_EACH_CHILD (child, scope) {
        switch (elfutils.dwarf_tag(&child)) {
        case DW_TAG_subprogram:
            if (!is_wanted(&child, inlining))
                found = find_inliner(&child, entry_symbol(&child), inlining);
            break;
        case DW_TAG_inlined_subroutine:
            found =
                is_wanted(&child, inlining) ? function : find_inliner(&child, function, inlining);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_module:
        case DW_TAG_namespace:
            found = find_inliner(&child, function, inlining);
            break;
        default:
            break;
        }
        if (found)
            break;
    }
    return found;
}

char *symbol_file_find_inliner(const struct module *file, const struct wanted_name *wanted,
                               enum name_match least)
{
    Dwarf_Addr bias = 0;

    for (Dwarf_Die *unit = NULL; (unit = module_next_unit(file, unit, &bias));) {
        const struct inlining inlining = {wanted, least, unit_is_fortran(unit)};
        const char *inliner = find_inliner(unit, NULL, &inlining);

        if (inliner)
            return symbol_readable(inliner);
    }
    return NULL;
}
