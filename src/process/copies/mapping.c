#include "process/copies/mapping.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/copies/announcement.h"
#include "process/image/bytes.h"
#include "process/image/real.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* The headers, and the note that tells one build from another. */
    COMPARED_BYTES = 1024,
    MARGIN = 128 << 10,
    MOST_PREFAULTED = 512 << 10
};

static void *checked(void *mapping)
{
    if (mapping == MAP_FAILED)
        die("cannot map a copy of the program: %s. Try --cfg=orrery/copies:1", strerror(errno));
    return mapping;
}

/* Returns the distance from the original. */
static uintptr_t reserve_room(const struct object *original)
{
    size_t alignment = (size_t)getpagesize();
    uintptr_t start = page_below(original->extent.start) - MARGIN;

    for (int i = 0; i < original->elf.dlpi_phnum; i++)
        if (original->elf.dlpi_phdr[i].p_type == PT_LOAD)
            alignment = MAX(alignment, original->elf.dlpi_phdr[i].p_align);

    size_t size = page_above(original->extent.end) - start + alignment - (size_t)getpagesize();
    void *room =
        checked(mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    return (uintptr_t)room + (start - (uintptr_t)room) % alignment - start;
}

/* -1 if the file has gone or changed. A mapping of it costs no memory, and tells perf its names. */
static int open_file_of(const struct object *original)
{
    const char *path = *original->name ? original->elf.dlpi_name : "/proc/self/exe";
    int file = REAL(open)(path, O_RDONLY | O_CLOEXEC);
    char start[COMPARED_BYTES];
    ssize_t length = pread(file, start, sizeof start, 0);

    if (length > 0 && memcmp(start, (const void *)original->extent.start, (size_t)length) == 0)
        return file;
    REAL(close)(file);
    return -1;
}

static void map_segment(const struct object *original, const ElfW(Phdr) * segment, uintptr_t shift,
                        int file)
{
    const int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
    uintptr_t start = original->elf.dlpi_addr + segment->p_vaddr;
    char *pages = (char *)page_below(start) + shift;
    size_t size = page_above(start + segment->p_memsz) - page_below(start);
    int access = object_access_at(original, start);
    /* With one image, only the first rank would meet the faults of its code in a burst. */
    int prefault = (access & PROT_EXEC) && size <= MOST_PREFAULTED ? MAP_POPULATE : 0;

    if (file >= 0 && !(access & PROT_WRITE) && segment->p_memsz == segment->p_filesz) {
        checked(mmap(pages, size, access, flags | prefault, file,
                     (off_t)page_below(segment->p_offset)));
        return;
    }
    checked(mmap(pages, size, access | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0));
    bytes_save((char *)start + shift, (const char *)start, segment->p_filesz);
    if (!(access & PROT_WRITE))
        mprotect(pages, size, access);
}

static void copy_range(struct range range, uintptr_t shift)
{
    bytes_copy((void *)(range.start + shift), (const void *)range.start, range.end - range.start);
}

static void restore_first_values(const struct object *original, const struct pieces *first_values,
                                 uintptr_t shift)
{
    for (size_t i = 0; i < first_values->count; i++) {
        const struct piece_of_data *piece = &first_values->items[i];

        if (range_holds(original->extent, (uintptr_t)piece->address))
            bytes_save(piece->address + shift, piece->snapshot, piece->size);
    }
    /* A piece may reach into these, which have been bound since. */
    copy_range(object_call_slots(original), shift);
}

/* The loader has turned some of its entries into addresses. */
static void shift_dynamic_section(const struct object *original, uintptr_t shift)
{
    for (const ElfW(Dyn) *entry = original->dynamic; entry->d_tag != DT_NULL; entry++)
        if (range_holds(original->extent, entry->d_un.d_ptr))
            ((ElfW(Dyn) *)((uintptr_t)entry + shift))->d_un.d_ptr += shift;
}

struct object *mapping_copy(const struct object *original, const struct pieces *first_values)
{
    uintptr_t shift = reserve_room(original);
    int file = open_file_of(original);
    struct dl_phdr_info elf = original->elf;

    for (int i = 0; i < elf.dlpi_phnum; i++)
        if (elf.dlpi_phdr[i].p_type == PT_LOAD && elf.dlpi_phdr[i].p_memsz > 0)
            map_segment(original, &elf.dlpi_phdr[i], shift, file);
    REAL(close)(file);
    restore_first_values(original, first_values, shift);
    shift_dynamic_section(original, shift);
    elf.dlpi_addr += shift;

    struct object copy = object_describe(&elf);
    copy.is_private = true;
    copy.original = original;
    announce_copy(&copy);
    return duplicate(&copy, 1, sizeof copy);
}

void mapping_seal(const struct object *object, bool is_sealed)
{
    struct range sealed = object_sealed(object);

    mprotect((void *)page_below(sealed.start), page_below(sealed.end) - page_below(sealed.start),
             is_sealed ? PROT_READ : PROT_READ | PROT_WRITE);
}

void mapping_free_margin(const struct object *copy)
{
    munmap((void *)(page_below(copy->extent.start) - MARGIN), MARGIN);
}
