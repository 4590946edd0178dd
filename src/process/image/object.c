#include "process/image/object.h"

#include <string.h>

#if defined(__x86_64__)
#define COPY_RELOCATION R_X86_64_COPY
#elif defined(__aarch64__)
#define COPY_RELOCATION R_AARCH64_COPY
#else
#error "Orrery runs on x86-64 and AArch64"
#endif

enum {
    RESERVED_CALL_SLOTS = 3 /* the loader's, at the start of .got.plt */
};

static uintptr_t dynamic_value(const struct object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader relocates some of these entries in place, and leaves others. */
static uintptr_t dynamic_address(const struct object *object, ElfW(Sxword) tag)
{
    uintptr_t value = dynamic_value(object, tag);

    if (value == 0 || range_holds(object->extent, value))
        return value;
    return object->elf.dlpi_addr + value;
}

static struct range dynamic_range(const struct object *object, ElfW(Sxword) start_tag,
                                  ElfW(Sxword) size_tag)
{
    uintptr_t start = dynamic_address(object, start_tag);

    return (struct range){start, start + dynamic_value(object, size_tag)};
}

static const char *dynamic_text(const struct object *object, size_t offset)
{
    return (const char *)dynamic_address(object, DT_STRTAB) + offset;
}

static const char *without_folder(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

struct object object_describe(const struct dl_phdr_info *elf)
{
    struct object object = {
        .elf = *elf, .name = without_folder(elf->dlpi_name), .extent = {UINTPTR_MAX, 0}};

    for (int i = 0; i < elf->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &elf->dlpi_phdr[i];
        uintptr_t start = elf->dlpi_addr + header->p_vaddr;

        if (header->p_type == PT_DYNAMIC)
            object.dynamic = (const ElfW(Dyn) *)start;
        if (header->p_type == PT_LOAD && start < object.extent.start)
            object.extent.start = start;
        if (header->p_type == PT_LOAD && start + header->p_memsz > object.extent.end)
            object.extent.end = start + header->p_memsz;
    }
    object.init = (void (*)(int, char **, char **))dynamic_address(&object, DT_INIT);
    object.fini = (void (*)(void))dynamic_address(&object, DT_FINI);
    object.preinit_array = dynamic_range(&object, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
    object.init_array = dynamic_range(&object, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    object.fini_array = dynamic_range(&object, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    return object;
}

bool object_is_among(const struct object *object, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(object->name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static bool answers_to(const struct object *object, const char *name)
{
    size_t soname = dynamic_value(object, DT_SONAME);

    return strcmp(object->name, without_folder(name)) == 0 ||
           (soname && strcmp(dynamic_text(object, soname), name) == 0);
}

bool object_needs(const struct object *user, const struct object *library)
{
    for (const ElfW(Dyn) *entry = user->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && answers_to(library, dynamic_text(user, entry->d_un.d_val)))
            return true;
    return false;
}

struct range object_call_slots(const struct object *object)
{
    uintptr_t start = dynamic_address(object, DT_PLTGOT);
    struct range relocations = dynamic_range(object, DT_JMPREL, DT_PLTRELSZ);
    size_t count = (relocations.end - relocations.start) / sizeof(ElfW(Rela));

    if (!start)
        return (struct range){0, 0};
    return (struct range){start, start + (RESERVED_CALL_SLOTS + count) * sizeof(void *)};
}

static const ElfW(Sym) * symbols_of(const struct object *object)
{
    return (const ElfW(Sym) *)dynamic_address(object, DT_SYMTAB);
}

/* dlsym() would name the program's copy, and dlopen() would run constructors too early. */
bool object_defines(const struct object *object, const char *name)
{
    const uint32_t *table = (const uint32_t *)dynamic_address(object, DT_GNU_HASH);
    uint32_t hash = 5381;

    if (!table)
        return false;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;

    uint32_t bucket_count = table[0];
    uint32_t first_symbol = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *chains = buckets + bucket_count;
    for (uint32_t at = buckets[hash % bucket_count]; at >= first_symbol; at++) {
        const ElfW(Sym) *symbol = &symbols_of(object)[at];
        if (symbol->st_shndx != SHN_UNDEF &&
            strcmp(dynamic_text(object, symbol->st_name), name) == 0)
            return true;
        if (chains[at - first_symbol] & 1)
            break;
    }
    return false;
}

void object_each_moved_variable(const struct object *program, variable_visitor *visit,
                                void *context)
{
    struct range table = dynamic_range(program, DT_RELA, DT_RELASZ);

    for (uintptr_t at = table.start; at && at < table.end; at += sizeof(ElfW(Rela))) {
        const ElfW(Rela) *relocation = (const ElfW(Rela) *)at;
        if (ELF64_R_TYPE(relocation->r_info) != COPY_RELOCATION)
            continue;
        const ElfW(Sym) *symbol = &symbols_of(program)[ELF64_R_SYM(relocation->r_info)];
        uintptr_t start = program->elf.dlpi_addr + relocation->r_offset;
        visit(context, (struct range){start, start + symbol->st_size},
              dynamic_text(program, symbol->st_name));
    }
}
