#include "process/copies/rebinding.h"

#include "base/map.h"
#include "base/memory.h"
#include "process/copies/doors.h"
#include "process/copies/lookup.h"
#include "process/copies/mapping.h"
#include "process/copies/mirrors.h"
#include "process/image/addresses.h"
#include "process/image/bytes.h"
#include "process/image/relocations.h"

#include <dlfcn.h>
#include <limits.h>

#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

static const enum relocation_kind named_kinds[] = {RELOCATION_ADDRESS, RELOCATION_CALL,
                                                   RELOCATION_POINTER};

static struct {
    const struct object **items;
    size_t count, capacity;
} originals;

static struct map replacements; /* by the address of the C library's */

void rebinding_note_original(const struct object *original)
{
    originals.items =
        make_room(originals.items, originals.count, &originals.capacity, sizeof *originals.items);
    originals.items[originals.count++] = original;
}

static bool is_in_original(uintptr_t address)
{
    for (size_t i = 0; i < originals.count; i++)
        if (range_holds(originals.items[i]->extent, address))
            return true;
    return false;
}

void rebinding_replace(const char *name, uintptr_t function)
{
    void *real = dlsym(RTLD_DEFAULT, name);

    if (real)
        *map_slot(&replacements, &real, sizeof real) = (void *)function;
}

static uintptr_t replacement_of(uintptr_t address)
{
    return (uintptr_t)map_get(&replacements, &address, sizeof address);
}

static uintptr_t meaning_of_shared(uintptr_t address, const char *name)
{
    return replacement_of(address) ? replacement_of(address) : door_for(address, name);
}

uintptr_t rebinding_meaning(const struct image *image, uintptr_t address, const char *name)
{
    uintptr_t mirror = mirrors_own(image->lane, address);

    if (mirror || !address)
        return mirror;
    if (!is_in_original(address))
        return meaning_of_shared(address, name);

    const struct object *own = image_own_object(image, (const void *)address);
    return own ? address + object_shift(own) : 0;
}

static void visit_named(const struct object *object, relocation_visitor *visit, void *context)
{
    for (size_t i = 0; i < LENGTH_OF(named_kinds); i++)
        relocations_visit(object, named_kinds[i], visit, context);
}

/* Until its first use, a lazy slot leads back into its object, which then asks the loader. */
static void bind_lazy_call(void *handle, const struct relocation *call)
{
    bool leads_to_own = call->symbol->st_shndx != SHN_UNDEF &&
                        *call->slot == call->object->elf.dlpi_addr + call->symbol->st_value;

    if (!range_holds(call->object->extent, *call->slot) || leads_to_own)
        return;

    void *definition = lookup_import(call->object, call->symbol, handle);
    if (definition)
        *call->slot = (uintptr_t)definition;
}

static void bind_in_original(void *unused, const struct relocation *use)
{
    uintptr_t address = *use->slot - (uintptr_t)use->addend;
    uintptr_t mirror = mirrors_own(image_first()->lane, address);

    (void)unused;
    if (mirror)
        *use->slot = mirror;
    else if (address && use->addend == 0 && !is_in_original(address))
        *use->slot = meaning_of_shared(address, use->name);
}

void rebind_original(const struct object *original, void *handle)
{
    mapping_seal(original, false);
    relocations_visit(original, RELOCATION_CALL, bind_lazy_call, handle);
    visit_named(original, bind_in_original, NULL);
    mapping_seal(original, true);
}

static void bind_in_shared(void *unused, const struct relocation *use)
{
    const struct object *runtime = image_first()->objects.ours;
    uintptr_t address = *use->slot;

    (void)unused;
    if (range_holds(use->object->extent, address) && use->symbol->st_shndx == SHN_UNDEF)
        address = (uintptr_t)lookup_import(use->object, use->symbol, NULL);
    if (replacement_of(address) && door_target(replacement_of(address)) == replacement_of(address))
        address = replacement_of(address);
    else if (range_holds(runtime->extent, address))
        address = door_for(address, use->name);
    else
        return;
    object_patch(use->object, use->slot, &address, sizeof address);
}

void rebind_shared(const struct object *library)
{
    relocations_visit(library, RELOCATION_ADDRESS, bind_in_shared, NULL);
    relocations_visit(library, RELOCATION_CALL, bind_in_shared, NULL);
}

static void bind_in_copy(void *image, const struct relocation *use)
{
    const struct object *original = use->object->original;
    uintptr_t address = *use->slot - (uintptr_t)use->addend;
    bool is_stub = address == original->elf.dlpi_addr + use->symbol->st_value;
    bool is_unbound =
        use->symbol->st_shndx == SHN_UNDEF && range_holds(original->extent, address) && !is_stub;

    /* The original's way to the loader gives the loader's own message. */
    if (is_unbound || door_target(address) != address)
        return;
    /* A symbol may mark the end of its object. */
    if (address == original->extent.end)
        *use->slot += object_shift(use->object);
    else if (use->addend == 0 || is_in_original(address))
        *use->slot = rebinding_meaning(image, address, use->name) + (uintptr_t)use->addend;
}

static void shift_listed(const struct image *image, const struct object *copy, struct range table)
{
    for (uintptr_t at = table.start; at && at < table.end; at += sizeof(ElfW(Rela))) {
        const ElfW(Rela) *entry = (const ElfW(Rela) *)at;
        uintptr_t *slot = (uintptr_t *)(copy->elf.dlpi_addr + entry->r_offset);

        if (ELF64_R_TYPE(entry->r_info) == RELOCATION_RELATIVE)
            *slot += object_shift(copy);
        else if (ELF64_R_TYPE(entry->r_info) == RELOCATION_CHOSEN)
            *slot = (uintptr_t)image_own_address(image, (const void *)*slot);
    }
}

/* An even word is the offset of a slot, and an odd one has a bit for each of the next 63. */
static void shift_packed(const struct object *copy)
{
    struct range table = object_table(copy, DT_RELR, DT_RELRSZ);
    uintptr_t *next = (uintptr_t *)copy->elf.dlpi_addr;

    for (uintptr_t at = table.start; at && at < table.end; at += sizeof(uintptr_t)) {
        uintptr_t word = *(const uintptr_t *)at;

        if (word % 2 == 0) {
            next = (uintptr_t *)(copy->elf.dlpi_addr + word);
            *next++ += object_shift(copy);
            continue;
        }
        for (word >>= 1; word; word &= word - 1)
            next[__builtin_ctzl(word)] += object_shift(copy);
        next += CHAR_BIT * sizeof word - 1;
    }
}

/* The program's copy of a library's variable holds pointers that were bound in the library. */
static void fill_moved_variable(void *context, const struct relocation *use)
{
    const struct object_list *all = &((const struct image *)context)->objects.all;

    for (size_t i = 1; i < all->count; i++) {
        const struct object *library = all->items[i];
        const ElfW(Sym) *symbol = object_symbol(library, use->name);

        if (!symbol)
            continue;
        uintptr_t source = library->is_private ? library->elf.dlpi_addr + symbol->st_value
                                               : (uintptr_t)use->slot - object_shift(use->object);
        bytes_copy(use->slot, (const void *)source, MIN(symbol->st_size, use->symbol->st_size));
        return;
    }
}

void rebind_copy(const struct image *image, const struct object *copy)
{
    shift_listed(image, copy, object_table(copy, DT_RELA, DT_RELASZ));
    shift_listed(image, copy, object_table(copy, DT_JMPREL, DT_PLTRELSZ));
    shift_packed(copy);
    visit_named(copy, bind_in_copy, (void *)image);
    relocations_visit(copy, RELOCATION_COPY, fill_moved_variable, (void *)image);
    mapping_seal(copy, true);
}
