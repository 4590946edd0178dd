#include "process/image/objects.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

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

#define SANITIZERS "libasan.so", "libubsan.so", "liblsan.so", "libtsan.so", "libclang_rt."
#define ALLOCATORS SANITIZERS, "libjemalloc", "libtcmalloc", "libmimalloc"

static const char *const sanitizer_libraries[] = {SANITIZERS, NULL};
static const char *const allocator_libraries[] = {ALLOCATORS, NULL};

/* These serve the whole job. */
static const char *const shared_libraries[] = {
    /* glibc and the compilers' support */
    "ld-linux", "linux-vdso", "libc.so", "libm.so", "libmvec.so", "libdl.so", "libpthread.so",
    "librt.so", "libutil.so", "libresolv.so", "libanl.so", "libgcc_s.so", "libatomic.so",
    /* sanitizers and allocators */
    ALLOCATORS,
    /* linear algebra, which keeps large buffers and no results */
    "libopenblas", "libblis", "libmkl_", NULL};

static struct {
    struct object **items;
    size_t count, capacity;
} all;

static struct {
    struct object **items;
    size_t count;
} private;

static const struct object *ours, *our_fortran;
static bool has_allocator;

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

static struct object describe(const struct dl_phdr_info *elf)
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

static struct object *keep(struct object object)
{
    all.items = make_room(all.items, all.count, &all.capacity, sizeof *all.items);
    return all.items[all.count++] = duplicate(&object, 1, sizeof object);
}

static int note_object(struct dl_phdr_info *elf, size_t size, void *unused)
{
    (void)size, (void)unused;
    keep(describe(elf));
    return 0;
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

/*
 * Like the loader, takes the libraries that were loaded last first. A preloaded library that calls
 * MPI, such as a profiler, counts as one that the program needs.
 */
static void make_private(struct object *object)
{
    if (object->is_private || object == ours || object_is_among(object, shared_libraries))
        return;
    object->is_private = true;
    for (size_t i = all.count - 1; i > 0; i--)
        if (object_needs(object, all.items[i]) ||
            (object == all.items[0] && object_needs(all.items[i], ours)))
            make_private(all.items[i]);
    private.items[private.count++] = object;
}

void objects_survey(void)
{
    dl_iterate_phdr(note_object, NULL);
    ours = object_at(&ours);
    for (size_t i = 0; i < all.count; i++) {
        if (text_after(all.items[i]->name, "liborrery_fortran."))
            our_fortran = all.items[i];
        has_allocator |= object_is_among(all.items[i], allocator_libraries);
    }
    private.items = allocate(all.count, sizeof *private.items);
    make_private(all.items[0]);
}

struct object *objects_add_private(const struct dl_phdr_info *elf)
{
    struct object object = describe(elf);

    object.is_private = true;
    return object_is_among(&object, shared_libraries) ? NULL : keep(object);
}

size_t objects_private_count(void)
{
    return private.count;
}

const struct object *objects_private(size_t index)
{
    return private.items[index];
}

const struct object *object_at(const void *address)
{
    for (size_t i = 0; i < all.count; i++)
        if (range_holds(all.items[i]->extent, (uintptr_t)address))
            return all.items[i];
    return NULL;
}

bool objects_acts_for_rank(const void *code)
{
    const struct object *object = object_at(code);

    return object && (object->is_private || object_is_among(object, sanitizer_libraries));
}

bool objects_is_in_allocator(const void *address)
{
    const struct object *object = has_allocator ? object_at(address) : NULL;

    return object && object_is_among(object, allocator_libraries);
}

bool objects_keep_private(const void *address)
{
    const struct object *object = object_at(address);

    return object && object->is_private;
}

bool objects_is_ours(const void *address)
{
    return (ours && range_holds(ours->extent, (uintptr_t)address)) ||
           (our_fortran && range_holds(our_fortran->extent, (uintptr_t)address));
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
static bool defines(const struct object *library, const char *name)
{
    const uint32_t *table = (const uint32_t *)dynamic_address(library, DT_GNU_HASH);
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
        const ElfW(Sym) *symbol = &symbols_of(library)[at];
        if (symbol->st_shndx != SHN_UNDEF &&
            strcmp(dynamic_text(library, symbol->st_name), name) == 0)
            return true;
        if (chains[at - first_symbol] & 1)
            break;
    }
    return false;
}

bool objects_program_exports(const char *name)
{
    return defines(all.items[0], name);
}

static bool belongs_to_private_library(const char *name)
{
    for (size_t i = 1; i < all.count; i++)
        if (defines(all.items[i], name))
            return all.items[i]->is_private;
    return true;
}

void objects_each_moved_variable(void (*visit)(struct range variable, bool is_private))
{
    const struct object *program = all.items[0];
    struct range table = dynamic_range(program, DT_RELA, DT_RELASZ);

    for (uintptr_t at = table.start; at && at < table.end; at += sizeof(ElfW(Rela))) {
        const ElfW(Rela) *relocation = (const ElfW(Rela) *)at;
        if (ELF64_R_TYPE(relocation->r_info) != COPY_RELOCATION)
            continue;
        const ElfW(Sym) *symbol = &symbols_of(program)[ELF64_R_SYM(relocation->r_info)];
        uintptr_t start = program->elf.dlpi_addr + relocation->r_offset;
        visit((struct range){start, start + symbol->st_size},
              belongs_to_private_library(dynamic_text(program, symbol->st_name)));
    }
}

static void run_constructors(struct range array, int argc, char **argv)
{
    for (uintptr_t at = array.start; at < array.end; at += sizeof(void *))
        (*(void (**)(int, char **, char **))at)(argc, argv, environ);
}

void object_initialise(const struct object *object, int argc, char **argv)
{
    if (object->init)
        object->init(argc, argv, environ);
    run_constructors(object->init_array, argc, argv);
}

void objects_initialise(bool is_first_process, int argc, char **argv)
{
    if (!is_first_process)
        run_constructors(all.items[0]->preinit_array, argc, argv);
    for (size_t i = is_first_process ? private.count - 1 : 0; i < private.count; i++)
        object_initialise(private.items[i], argc, argv);
}

void object_finalise(const struct object *object)
{
    for (uintptr_t at = object->fini_array.end; at > object->fini_array.start; at -= sizeof(void *))
        (*(void (**)(void))(at - sizeof(void *)))();
    if (object->fini)
        object->fini();
}

void objects_finalise_private(void)
{
    for (size_t i = private.count; i > 0; i--)
        object_finalise(private.items[i - 1]);
}

void objects_finalise_shared(void)
{
    /* Ours first, as it uses the others. */
    object_finalise(ours);
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i]->is_private && all.items[i] != ours)
            object_finalise(all.items[i]);
}
