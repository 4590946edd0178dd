#include "process/image/segments.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/word_map.h"
#include "process/image/bytes.h"
#include "process/image/relocations.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* From this size, moving pages beats copying them. */
    LEAST_MOVED = 192 << 10,
};

struct survey {
    struct segments *segments;
    const struct objects *objects;
};

static size_t trackable_bytes;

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

static void note_moved_variable(void *context, const struct relocation *relocation)
{
    const struct survey *survey = context;
    uintptr_t start = (uintptr_t)relocation->slot;
    struct range variable = {start, start + relocation->symbol->st_size};

    if (objects_keep_variable_private(survey->objects, relocation->name))
        add_range(&survey->segments->private_variables, variable);
    else
        add_range(&survey->segments->shared_variables, variable);
}

static void take_snapshot(struct segments *segments, const struct segment *segment, uintptr_t start,
                          uintptr_t end)
{
    struct piece_of_data *piece = add_piece(&segments->initialised, segment, start, end);

    if (piece)
        piece->snapshot = bytes_copy(allocate(piece->size, 1), piece->address, piece->size);
}

/* Plans how to swap a range that lies in one mapping, leaving out the shared variables. */
static void plan_swapping(struct segments *segments, const struct segment *segment, uintptr_t start,
                          uintptr_t end)
{
    for (size_t i = 0; i < segments->shared_variables.count && start < end; i++) {
        struct range hole = segments->shared_variables.items[i];
        if (hole.start < end && start < hole.end) {
            plan_swapping(segments, segment, start, hole.start);
            plan_swapping(segments, segment, hole.end, end);
            return;
        }
    }
    if (end < start + LEAST_MOVED) {
        add_piece(&segments->copied, segment, start, end);
        return;
    }
    add_piece(&segments->copied, segment, start, page_above(start));
    add_piece(&segments->moved, segment, page_above(start), page_below(end));
    add_piece(&segments->copied, segment, page_below(end), end);
}

/* The bytes from `zeros` on start as zeros. */
static void add_segment(struct segments *segments, uintptr_t start, uintptr_t zeros, uintptr_t end,
                        bool is_trackable)
{
    if (start >= end)
        return;
    if (is_trackable) {
        start -= start % TRACKED_LINE;
        end = roundup(end, TRACKED_LINE);
        segments->has_trackable = true;
    }
    bool is_large = end - start >= LEAST_MOVED;
    size_t alignment = is_large ? PAGE_TABLE_REACH : CACHE_LINE;
    struct segment segment = {.start = start,
                              .size = end - start,
                              .offset =
                                  segments->store_size + (start - segments->store_size) % alignment,
                              .is_trackable = is_trackable};

    segments->store_size = roundup(segment.offset + segment.size, sizeof(tracker_stamp));

    /* The file's pages and the anonymous ones after them are two mappings. */
    uintptr_t boundary = is_large ? MIN(MAX(page_above(zeros), start), end) : end;
    plan_swapping(segments, &segment, start, boundary);
    plan_swapping(segments, &segment, boundary, end);
    segment.copied_end = segments->copied.count;
    segment.moved_end = segments->moved.count;
    segments->items =
        make_room(segments->items, segments->count, &segments->capacity, sizeof segment);
    segments->items[segments->count++] = segment;

    take_snapshot(segments, &segment, start, zeros);
    for (size_t i = 0; i < segments->private_variables.count; i++) {
        struct range variable = segments->private_variables.items[i];
        if (range_holds((struct range){start, end}, variable.start))
            take_snapshot(segments, &segment, variable.start, variable.end);
    }
}

static uintptr_t skip(uintptr_t address, struct range range)
{
    return range_holds(range, address) ? range.end : address;
}

/* A tracker maps whole pages anew. The program's own data is seldom idle. */
static bool suits_tracker(const struct object *object, const ElfW(Phdr) * header, uintptr_t start)
{
    uintptr_t end = object->elf.dlpi_addr + header->p_vaddr + header->p_memsz;

    if (!*object->name || header->p_type != PT_LOAD || (header->p_flags & PF_X) ||
        end < start + LEAST_TRACKED || end > start + MOST_TRACKED || !bytes_may_be_compared)
        return false;
    for (int i = 0; i < object->elf.dlpi_phnum; i++) {
        const ElfW(Phdr) *other = &object->elf.dlpi_phdr[i];
        uintptr_t from = object->elf.dlpi_addr + other->p_vaddr;

        if (other != header && other->p_type == PT_LOAD && from < page_above(end) &&
            page_below(start) < from + other->p_memsz)
            return false;
    }
    return true;
}

/* A switch swaps the data of one copy of the program, however many there are. */
static void count_trackable(uintptr_t start_in_original, size_t size)
{
    static struct word_map counted;
    void **slot = word_map_slot(&counted, start_in_original);

    trackable_bytes += *slot ? 0 : size;
    *slot = &counted;
}

/* Those of its segments that suit a tracker, or the others. */
static void add_segments(struct segments *segments, const struct object *object, bool trackable)
{
    const struct dl_phdr_info *elf = &object->elf;

    for (int i = 0; i < elf->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &elf->dlpi_phdr[i];
        uintptr_t start = elf->dlpi_addr + header->p_vaddr;

        if (header->p_type == PT_TLS && elf->dlpi_tls_data)
            start = (uintptr_t)elf->dlpi_tls_data;
        else if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
            continue;

        uintptr_t first = skip(skip(start, object_sealed(object)), object_call_slots(object));
        if (suits_tracker(object, header, first) != trackable)
            continue;
        add_segment(segments, first, start + header->p_filesz, start + header->p_memsz, trackable);
        if (trackable)
            count_trackable(first - object_shift(object), start + header->p_memsz - first);
    }
}

/*
 * What every swap copies comes first, and so lies on few pages of a store. Of that, the last
 * object's does: the program's data is the likeliest to be looked for.
 */
static void add_objects(struct segments *segments, const struct object *const *objects,
                        size_t count)
{
    /* Shared, so that lazy binding looks each function up once. */
    for (size_t i = 0; i < count; i++)
        add_range(&segments->shared_variables, object_call_slots(objects[i]));
    for (size_t i = count; i > 0; i--)
        add_segments(segments, objects[i - 1], false);
    for (size_t i = count; i > 0; i--)
        add_segments(segments, objects[i - 1], true);
}

void segments_add_object(struct segments *segments, const struct object *object)
{
    add_objects(segments, &object, 1);
}

void segments_add_variables(struct segments *segments, void *start, size_t size)
{
    add_segment(segments, (uintptr_t)start, (uintptr_t)start + size, (uintptr_t)start + size,
                false);
}

void segments_snapshot(struct segments *segments, const struct objects *objects)
{
    relocations_visit(objects_program(objects), RELOCATION_COPY, note_moved_variable,
                      &(struct survey){segments, objects});
    add_objects(segments, (const struct object *const *)objects->private.items,
                objects->private.count);
}

void segments_share(struct segments *segments)
{
    segments->count = segments->store_size = 0;
    segments->has_trackable = false;
    segments->copied.count = segments->moved.count = segments->initialised.count = 0;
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

static ALWAYS_INLINE void swap_by_copying(const struct piece_of_data *piece, char *save_to,
                                          const char *load_from)
{
    bytes_save(save_to + piece->offset, piece->address, piece->size);
    bytes_copy(piece->address, load_from + piece->offset, piece->size);
}

static bool swap_by_tracking(struct segments *segments, size_t index, char *save_to,
                             char *load_from)
{
    struct segment *segment = &segments->items[index];

    if (!segment->is_trackable)
        return false;
    if (UNLIKELY(!segment->tracker))
        segment->tracker = tracker_create((char *)segment->start, segment->size,
                                          2 * MIN(segment->size, LEAST_MOVED));
    return tracker_swap(
        segment->tracker,
        (struct tracked_copy){save_to + segment->offset, segments_stamp(segments, save_to, index)},
        (struct tracked_copy){load_from + segment->offset,
                              segments_stamp(segments, load_from, index)},
        segments->store_count);
}

/* A swap's time goes to cache misses on a few lines of many pages, which this lets overlap. */
static void prefetch(const struct segments *segments, char *store)
{
    __builtin_prefetch(segments_stamp(segments, store, segments->count - 1));
    for (size_t i = 0; i < segments->count; i++) {
        const struct segment *segment = &segments->items[i];

        if (segment->tracker) {
            tracker_prefetch(segment->tracker, store + segment->offset);
        } else if (segment->size < LEAST_TRACKED) {
            __builtin_prefetch((const void *)segment->start);
            for (size_t at = 0; at < segment->size; at += CACHE_LINE)
                __builtin_prefetch(store + segment->offset + at);
        }
    }
}

static __attribute__((noinline)) void swap_each(struct segments *segments, char *save_to,
                                                char *load_from)
{
    size_t copied = 0;
    size_t moved = 0;

    prefetch(segments, load_from);
    for (size_t i = 0; i < segments->count; i++) {
        const struct segment *segment = &segments->items[i];

        if (swap_by_tracking(segments, i, save_to, load_from)) {
            copied = segment->copied_end;
            moved = segment->moved_end;
        }
        while (copied < segment->copied_end)
            swap_by_copying(&segments->copied.items[copied++], save_to, load_from);
        while (moved < segment->moved_end)
            swap_by_moving(&segments->moved.items[moved++], save_to, load_from);
    }
}

void segments_swap(struct segments *segments, char *save_to, char *load_from)
{
    if (UNLIKELY(segments->has_trackable) && trackable_bytes >= LEAST_WORTH_TRACKING) {
        swap_each(segments, save_to, load_from);
        return;
    }
    for (size_t i = 0; i < segments->copied.count; i++)
        swap_by_copying(&segments->copied.items[i], save_to, load_from);
    for (size_t i = 0; i < segments->moved.count; i++)
        swap_by_moving(&segments->moved.items[i], save_to, load_from);
}

bool segments_straddle(const struct segments *segments, const void *low, const void *high)
{
    for (size_t i = 0; i < segments->count; i++) {
        uintptr_t start = segments->items[i].start;
        uintptr_t end = start + segments->items[i].size;
        if ((uintptr_t)low < end && start < (uintptr_t)high)
            return (uintptr_t)low < start || end < (uintptr_t)high;
    }
    return false;
}
