/* One ELF object, as the loader has laid it out in memory. */
#ifndef ORRERY_PROCESS_IMAGE_OBJECT_H
#define ORRERY_PROCESS_IMAGE_OBJECT_H

#include "abi/sonames.h"

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    uintptr_t start, end;
};

static inline bool range_holds(struct range range, uintptr_t address)
{
    return range.start <= address && address < range.end;
}

struct object {
    struct dl_phdr_info elf;
    const char *name; /* without its folder; empty for the program */
    struct range extent;
    const ElfW(Dyn) * dynamic;
    bool is_private;
    bool serves_shared; /* an object that is not private needs it, perhaps through others */
    const struct object *original; /* NULL unless we have copied it from that */

    void (*init)(int argc, char **argv, char **envp);
    void (*fini)(void);
    struct range preinit_array, init_array, fini_array;
};

/* How far it lies from what the loader knows. */
static inline uintptr_t object_shift(const struct object *object)
{
    return object->original ? object->elf.dlpi_addr - object->original->elf.dlpi_addr : 0;
}

/* An object's hash table of symbols. */
struct symbol_index {
    ElfW(Sxword) tag;
    size_t size, symbol_count;
};

struct object object_describe(const struct dl_phdr_info *elf);

/* Its entry in the dynamic section, or the address, range or text that this gives. Or zero. */
const ElfW(Dyn) * object_tag(const struct object *object, ElfW(Sxword) tag);
uintptr_t object_tag_address(const struct object *object, ElfW(Sxword) tag);
struct range object_table(const struct object *object, ElfW(Sxword) start_tag,
                          ElfW(Sxword) size_tag);
const char *object_tag_text(const struct object *object, ElfW(Sxword) tag);

const char *object_text(const struct object *object, size_t offset);
const ElfW(Sym) * object_symbols(const struct object *object);
struct symbol_index object_symbol_index(const struct object *object);

/* The first of that type, or NULL. */
const ElfW(Phdr) * object_segment(const struct object *object, uint32_t type);

/* What the loader makes read-only after relocation. May be empty. */
struct range object_sealed(const struct object *object);

/* The PROT_ flags that the address had before that. */
int object_access_at(const struct object *object, uintptr_t address);

/* Whether the object's name starts with one of these, of which the last is NULL. */
bool object_is_among(const struct object *object, const char *const *prefixes);

bool object_needs(const struct object *user, const struct object *library);

/* That of the MPI that it needs, or ABI_NONE. */
enum mpi_abi object_abi(const struct object *object);

/* The object's own definition, for others to use, in its default version if it has one. Or NULL. */
const ElfW(Sym) * object_symbol(const struct object *object, const char *name);

static inline bool object_defines(const struct object *object, const char *name)
{
    return object_symbol(object, name) != NULL;
}

/* Whether a name among its symbols, defined or not, ends so. */
bool object_mentions(const struct object *object, const char *ending);

/* The slots through which the object calls other objects' functions. May be empty. */
struct range object_call_slots(const struct object *object);

#endif
