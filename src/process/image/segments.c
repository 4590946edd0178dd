#include "process/image/segments.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/valgrind.h"
#include "process/image/objects.h"
#include "process/image/real.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* From this size, moving pages beats copying them. */
    LEAST_MOVED = 192 << 10,
    /* The kernel moves a whole page table at once between addresses that agree modulo its reach. */
    PAGE_TABLE_REACH = 2 << 20,
    /* Each costs two of the 65,530 mappings that a process gets. */
    MOST_KEPT_APART = 4096,
    COMPARED_AT_ONCE = 4096,
};

struct piece_of_data {
    char *address;
    size_t size, offset;
    const char *snapshot; /* only for the parts that do not start as zeros */
};

struct ranges {
    struct range *items;
    size_t count, capacity;
};

struct image program_image;

static bool is_under_valgrind;
static struct ranges shared_variables, private_variables;

/* AddressSanitizer's versions would object to the padding that it puts between globals. */
static void *(*copy_bytes)(void *, const void *, size_t);
static int (*compare_bytes)(const void *, const void *, size_t);

static struct piece_of_data *add_piece(struct pieces *pieces, const struct segment *segment,
                                       uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return NULL;
    pieces->items =
        make_room(pieces->items, pieces->count, &pieces->capacity, sizeof *pieces->items);
    pieces->items[pieces->count] = (struct piece_of_data){
        (char *)start, end - start, segment->offset + (start - segment->start), NULL};
    return &pieces->items[pieces->count++];
}

static void add_range(struct ranges *ranges, struct range range)
{
    ranges->items =
        make_room(ranges->items, ranges->count, &ranges->capacity, sizeof *ranges->items);
    ranges->items[ranges->count++] = range;
}

static void note_moved_variable(struct range variable, bool is_private)
{
    add_range(is_private ? &private_variables : &shared_variables, variable);
}

static uintptr_t page_above(uintptr_t address)
{
    return roundup(address, (uintptr_t)getpagesize());
}

static uintptr_t page_below(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

static void take_snapshot(struct image *image, const struct segment *segment, uintptr_t start,
                          uintptr_t end)
{
    struct piece_of_data *piece = add_piece(&image->initialised, segment, start, end);

    if (piece)
        piece->snapshot = copy_bytes(allocate(piece->size, 1), piece->address, piece->size);
}

/* Plans how to swap a range that lies in one mapping, leaving out the shared variables. */
static void plan_swapping(struct image *image, const struct segment *segment, uintptr_t start,
                          uintptr_t end)
{
    for (size_t i = 0; i < shared_variables.count && start < end; i++) {
        struct range hole = shared_variables.items[i];
        if (hole.start < end && start < hole.end) {
            plan_swapping(image, segment, start, hole.start);
            plan_swapping(image, segment, hole.end, end);
            return;
        }
    }
    if (end < start + LEAST_MOVED) {
        add_piece(&image->copied, segment, start, end);
        return;
    }
    add_piece(&image->copied, segment, start, page_above(start));
    add_piece(&image->moved, segment, page_above(start), page_below(end));
    add_piece(&image->copied, segment, page_below(end), end);
}

/* The bytes from `zeros` on start as zeros. */
static void add_segment(struct image *image, uintptr_t start, uintptr_t zeros, uintptr_t end)
{
    if (start >= end)
        return;
    bool is_large = end - start >= LEAST_MOVED;
    size_t alignment = is_large ? PAGE_TABLE_REACH : CACHE_LINE;
    struct segment segment = {start, end - start,
                              image->store_size + (start - image->store_size) % alignment};

    image->store_size = segment.offset + segment.size;
    image->segments = make_room(image->segments, image->count, &image->capacity, sizeof segment);
    image->segments[image->count++] = segment;

    /* The file's pages and the anonymous ones after them are two mappings. */
    uintptr_t boundary = is_large ? MIN(MAX(page_above(zeros), start), end) : end;
    plan_swapping(image, &segment, start, boundary);
    plan_swapping(image, &segment, boundary, end);

    take_snapshot(image, &segment, start, zeros);
    for (size_t i = 0; i < private_variables.count; i++)
        if (range_holds((struct range){start, end}, private_variables.items[i].start))
            take_snapshot(image, &segment, private_variables.items[i].start,
                          private_variables.items[i].end);
}

static uintptr_t skip(uintptr_t address, struct range range)
{
    return range_holds(range, address) ? range.end : address;
}

static struct range read_only_after_relocation(const struct dl_phdr_info *elf)
{
    for (int i = 0; i < elf->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &elf->dlpi_phdr[i];
        uintptr_t start = elf->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO)
            return (struct range){start, start + header->p_memsz};
    }
    return (struct range){0, 0};
}

void segments_add_object(struct image *image, const struct object *object)
{
    const struct dl_phdr_info *elf = &object->elf;

    /* Shared, so that lazy binding looks each function up once. */
    add_range(&shared_variables, object_call_slots(object));
    for (int i = 0; i < elf->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &elf->dlpi_phdr[i];
        uintptr_t start = elf->dlpi_addr + header->p_vaddr;

        if (header->p_type == PT_TLS && elf->dlpi_tls_data)
            start = (uintptr_t)elf->dlpi_tls_data;
        else if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
            continue;
        add_segment(image,
                    skip(skip(start, read_only_after_relocation(elf)), object_call_slots(object)),
                    start + header->p_filesz, start + header->p_memsz);
    }
}

void segments_snapshot(void)
{
    is_under_valgrind = RUNNING_ON_VALGRIND;
    copy_bytes = REAL(memmove);
    compare_bytes = REAL(memcmp);
    objects_each_moved_variable(note_moved_variable);
    /* The program first: its data is the likeliest to be looked for. */
    for (size_t i = objects_private_count(); i > 0; i--)
        segments_add_object(&program_image, objects_private(i - 1));
}

void segments_share(void)
{
    program_image.count = program_image.store_size = 0;
    program_image.copied.count = program_image.moved.count = program_image.initialised.count = 0;
}

struct store_arena segments_reserve_stores(const struct image *image, size_t count)
{
    size_t alignment = image->moved.count ? PAGE_TABLE_REACH : CACHE_LINE;
    size_t stride = roundup(image->store_size + 1, alignment);
    uintptr_t start = (uintptr_t)reserve_zeroed(count + 1, stride);

    /* A huge page would make one touched byte cost 2 MiB. */
    madvise((void *)start, (count + 1) * stride, MADV_NOHUGEPAGE);
    return (struct store_arena){(char *)roundup(start, alignment), stride};
}

void segments_release_store(const struct image *image, char *store)
{
    madvise(store, image->store_size, MADV_DONTNEED);
}

/* Writes only the pages that differ, so that those never touched go on costing nothing. */
static void copy_sparingly(char *to, const char *from, size_t size)
{
    while (size > 0) {
        size_t part = MIN(size, COMPARED_AT_ONCE - (uintptr_t)to % COMPARED_AT_ONCE);
        if (compare_bytes(to, from, part) != 0)
            copy_bytes(to, from, part);
        to += part;
        from += part;
        size -= part;
    }
}

static void save(char *to, const char *from, size_t size)
{
    /* To compare data that the program has not initialised would be an error to memcheck. */
    if (size < COMPARED_AT_ONCE || UNLIKELY(is_under_valgrind))
        copy_bytes(to, from, size);
    else
        copy_sparingly(to, from, size);
}

/* Any flag that its neighbours lack spares the kernel a split and a merge at each move. */
static void keep_mappings_apart(const struct image *image, char *store)
{
    static int kept_apart;

    for (size_t i = 0; i < image->moved.count && kept_apart < MOST_KEPT_APART; i++, kept_apart++)
        madvise(store + image->moved.items[i].offset, image->moved.items[i].size, MADV_RANDOM);
}

void segments_fill(const struct image *image, char *store)
{
    keep_mappings_apart(image, store);
    for (size_t i = 0; i < image->initialised.count; i++) {
        const struct piece_of_data *piece = &image->initialised.items[i];
        save(store + piece->offset, piece->snapshot, piece->size);
    }
}

/* Leaves an empty mapping behind, lest another take the place and be destroyed by the next move. */
static bool move_pages(char *to, char *from, size_t size)
{
    static bool must_refill;
    const int flags = MREMAP_MAYMOVE | MREMAP_FIXED;

    if (!must_refill && mremap(from, size, size, flags | MREMAP_DONTUNMAP, to) != MAP_FAILED)
        return true;
    must_refill = true;
    return mremap(from, size, size, flags, to) != MAP_FAILED &&
           mmap(from, size, PROT_READ | PROT_WRITE,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

static void swap_by_moving(const struct piece_of_data *piece, char *save_to, char *load_from)
{
    if (!move_pages(save_to + piece->offset, piece->address, piece->size) ||
        !move_pages(piece->address, load_from + piece->offset, piece->size))
        die("out of memory mappings for the ranks' %zu KiB of global variables (%s). Use fewer "
            "ranks, move large arrays to the heap, or raise the sysctl vm.max_map_count",
            piece->size >> 10, strerror(errno));
}

void segments_swap(const struct image *image, char *save_to, char *load_from)
{
    for (size_t i = 0; i < image->copied.count; i++) {
        const struct piece_of_data *piece = &image->copied.items[i];
        save(save_to + piece->offset, piece->address, piece->size);
        copy_bytes(piece->address, load_from + piece->offset, piece->size);
    }
    for (size_t i = 0; i < image->moved.count; i++)
        swap_by_moving(&image->moved.items[i], save_to, load_from);
}

bool segments_straddle(const struct image *image, const void *low, const void *high)
{
    for (size_t i = 0; i < image->count; i++) {
        uintptr_t start = image->segments[i].start;
        uintptr_t end = start + image->segments[i].size;
        if ((uintptr_t)low < end && start < (uintptr_t)high)
            return (uintptr_t)low < start || end < (uintptr_t)high;
    }
    return false;
}
