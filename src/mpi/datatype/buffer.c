#include "mpi/datatype/buffer.h"

#include "mpi/datatype/layout.h"

enum {
    BOUNCE_SIZE = 16384,
    NULL_PAGE = 4096
};

/* A place in a buffer's data. */
struct side {
    const struct process *process; /* NULL when `address` needs no more translation */
    uintptr_t address;
    const struct datatype *type;
    MPI_Count skip;
};

/* Moves data between a buffer and packed bytes. */
struct packing {
    struct walk walk;
    uintptr_t address;
    char *packed;
};

/* Copies one run at a time, for runs that may each be in another segment or be folded. */
struct careful_copy {
    struct walk over_source, over_target;
    const struct side *to, *from;
    const char *source;
};

/* The bytes that the data lies among, which start at `low` from the buffer's address. */
struct span {
    MPI_Count low, size;
};

static struct span buffer_span(const struct buffer *buffer)
{
    const struct datatype *type = buffer->type;

    if (buffer->count == 0 || type->size == 0)
        return (struct span){0, 0};
    MPI_Count last = (buffer->count - 1) * type->extent;

    if (last < 0)
        return (struct span){type->true_lb + last, type->true_extent - last};
    return (struct span){type->true_lb, type->true_extent + last};
}

bool buffer_is_folded(const struct buffer *buffer)
{
    if (!folds_exist)
        return false;
    struct span span = buffer_span(buffer);

    return span.size > 0 && fold_covers((char *)((uintptr_t)buffer->address + span.low), span.size);
}

char *buffer_folded_room(size_t bytes)
{
    /* It is never read, so it needs no alignment. */
    static uint16_t stagger;

    stagger++;
    return (char *)fold_scratch(bytes + stagger) + stagger;
}

/* Runs of `width` to twice `width` bytes, as two moves of a size that the compiler knows. */
static inline __attribute__((always_inline)) void
copy_narrow(char *to, MPI_Count to_stride, const char *from, MPI_Count from_stride,
            MPI_Count length, MPI_Count count, MPI_Count width)
{
    MPI_Count tail = length - width;

    if (tail == 0) {
        for (MPI_Count i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, width);
        return;
    }
    for (MPI_Count i = 0; i < count; i++) {
        memcpy(to + i * to_stride, from + i * from_stride, width);
        memcpy(to + i * to_stride + tail, from + i * from_stride + tail, width);
    }
}

static inline __attribute__((always_inline)) void copy_runs(char *to, MPI_Count to_stride,
                                                            const char *from, MPI_Count from_stride,
                                                            MPI_Count length, MPI_Count count)
{
    if (length > 64) {
        for (MPI_Count i = 0; i < count; i++)
            memmove(to + i * to_stride, from + i * from_stride, length);
    } else if (length >= 32) {
        copy_narrow(to, to_stride, from, from_stride, length, count, 32);
    } else if (length >= 16) {
        copy_narrow(to, to_stride, from, from_stride, length, count, 16);
    } else if (length >= 8) {
        copy_narrow(to, to_stride, from, from_stride, length, count, 8);
    } else if (length >= 4) {
        copy_narrow(to, to_stride, from, from_stride, length, count, 4);
    } else if (length >= 2) {
        copy_narrow(to, to_stride, from, from_stride, length, count, 2);
    } else {
        copy_narrow(to, to_stride, from, from_stride, length, count, 1);
    }
}

static void pack_runs(struct walk *walk, const struct runs *runs)
{
    const struct packing *packing = CONTAINER_OF(walk, struct packing, walk);

    copy_runs(packing->packed + runs->position, runs->position_stride,
              (char *)(packing->address + runs->offset), runs->stride, runs->length, runs->count);
}

static void unpack_runs(struct walk *walk, const struct runs *runs)
{
    const struct packing *packing = CONTAINER_OF(walk, struct packing, walk);

    copy_runs((char *)(packing->address + runs->offset), runs->stride,
              packing->packed + runs->position, runs->position_stride, runs->length, runs->count);
}

static void pack_flat(struct walk *walk, const struct layout *layout, MPI_Count offset)
{
    const struct packing *packing = CONTAINER_OF(walk, struct packing, walk);
    const struct stretch *end = layout->stretches + layout->count;
    uintptr_t origin = packing->address + offset;
    char *packed = packing->packed + walk->position;

    for (const struct stretch *each = layout->stretches; each < end; each++)
        copy_runs(packed + each->position, each->length, (char *)(origin + each->offset),
                  each->stride, each->length, each->count);
}

static void unpack_flat(struct walk *walk, const struct layout *layout, MPI_Count offset)
{
    const struct packing *packing = CONTAINER_OF(walk, struct packing, walk);
    const struct stretch *end = layout->stretches + layout->count;
    uintptr_t origin = packing->address + offset;
    const char *packed = packing->packed + walk->position;

    for (const struct stretch *each = layout->stretches; each < end; each++)
        copy_runs((char *)(origin + each->offset), each->stride, packed + each->position,
                  each->length, each->length, each->count);
}

static const struct walk pack = {.visit = pack_runs, .visit_flat = pack_flat, .in_any_order = true};
static const struct walk unpack = {
    .visit = unpack_runs, .visit_flat = unpack_flat, .in_any_order = true};

static void move_packed(const struct side *side, MPI_Count done, char *packed, MPI_Count bytes,
                        const struct walk *direction)
{
    struct packing packing = {*direction, side->address, packed};

    layout_walk(side->type->layout, side->type->extent, side->skip + done, bytes, &packing.walk);
}

static char *locate_run(const struct side *side, const struct runs *runs, MPI_Count index)
{
    char *address = (char *)(side->address + runs->offset + index * runs->stride);

    return side->process ? process_locate(side->process, address) : address;
}

static void copy_bytes(void *to, const void *from, MPI_Count bytes)
{
    if (folds_exist)
        fold_copy(to, from, bytes);
    else
        memmove(to, from, bytes);
}

static void fill_target_runs(struct walk *walk, const struct runs *runs)
{
    const struct careful_copy *copy = CONTAINER_OF(walk, struct careful_copy, over_target);

    for (MPI_Count i = 0; i < runs->count; i++)
        copy_bytes(locate_run(copy->to, runs, i), copy->source + runs->position + i * runs->length,
                   runs->length);
}

static void spread_source_runs(struct walk *walk, const struct runs *runs)
{
    struct careful_copy *copy = CONTAINER_OF(walk, struct careful_copy, over_source);
    const struct side *to = copy->to;

    for (MPI_Count i = 0; i < runs->count; i++) {
        copy->source = locate_run(copy->from, runs, i);
        layout_walk(to->type->layout, to->type->extent,
                    to->skip + runs->position + i * runs->length, runs->length, &copy->over_target);
    }
}

static void copy_carefully(const struct side *to, const struct side *from, MPI_Count bytes)
{
    struct careful_copy copy = {.over_source.visit = spread_source_runs,
                                .over_target.visit = fill_target_runs,
                                .to = to,
                                .from = from};

    layout_walk(from->type->layout, from->type->extent, from->skip, bytes, &copy.over_source);
}

static void copy_through_bounce(const struct side *to, const struct side *from, MPI_Count bytes)
{
    static char bounce[BOUNCE_SIZE];

    for (MPI_Count done = 0; done < bytes; done += BOUNCE_SIZE) {
        MPI_Count step = bytes - done < BOUNCE_SIZE ? bytes - done : BOUNCE_SIZE;

        move_packed(from, done, bounce, step, &pack);
        move_packed(to, done, bounce, step, &unpack);
    }
}

static struct side side_of(const struct rank *owner, const struct buffer *buffer, MPI_Count skip)
{
    struct side side = {NULL, (uintptr_t)buffer->address, buffer->type, skip};

    if (!owner || process_is_resident(&owner->process))
        return side;
    struct span span = buffer_span(buffer);
    uintptr_t low = side.address + span.low;

    if (!buffer->type->is_dense &&
        process_straddles(&owner->process, (char *)low, (char *)(low + span.size)))
        side.process = &owner->process;
    else
        side.address += (uintptr_t)process_locate(&owner->process, (char *)low) - low;
    return side;
}

bool buffer_needs_care(const struct rank *owner, const struct buffer *buffer)
{
    return folds_exist || side_of(owner, buffer, 0).process;
}

static char *dense_start(const struct side *side)
{
    return (char *)(side->address + side->type->true_lb + side->skip);
}

void buffer_copy_part(struct rank *to_owner, const struct buffer *to, MPI_Count to_skip,
                      struct rank *from_owner, const struct buffer *from, MPI_Count from_skip,
                      MPI_Count bytes)
{
    if (bytes <= 0)
        return;
    struct side target = side_of(to_owner, to, to_skip);
    struct side source = side_of(from_owner, from, from_skip);

    if (to->type->is_dense && from->type->is_dense) {
        copy_bytes(dense_start(&target), dense_start(&source), bytes);
    } else if (folds_exist || target.process || source.process) {
        if (!buffer_is_folded(to) && !buffer_is_folded(from))
            copy_carefully(&target, &source, bytes);
    } else if (to->type->is_dense) {
        move_packed(&source, 0, dense_start(&target), bytes, &pack);
    } else if (from->type->is_dense) {
        move_packed(&target, 0, dense_start(&source), bytes, &unpack);
    } else {
        copy_through_bounce(&target, &source, bytes);
    }
}

int check_any_buffer(struct rank *self, const char *names, const void *address, MPI_Count count,
                     MPI_Datatype type, struct buffer *buffer)
{
    const char *count_name = names + strlen(names) + 1;
    const char *type_name = count_name + strlen(count_name) + 1;
    MPI_Count product = 0;

    /* MPICH allows this, and programs rely on it. */
    if (count == 0 && type == MPI_DATATYPE_NULL)
        type = MPI_BYTE;
    *buffer = (struct buffer){(char *)address, count, NULL};
    int error = check_count(self, count_name, count);

    if (!error)
        error = check_committed(self, type_name, type, &buffer->type);
    if (error || count == 0 || buffer->type->size == 0)
        return error;
    if (__builtin_mul_overflow(count, buffer->type->size, &product) ||
        __builtin_mul_overflow(count, buffer->type->extent, &product))
        return FAIL(self, MPI_ERR_COUNT, "%s is %lld, more than an address space holds", count_name,
                    (long long)count);
    if (address == MPI_IN_PLACE)
        return FAIL(self, MPI_ERR_BUFFER, "%s is MPI_IN_PLACE, which is not allowed here", names);
    /* A null pointer is also MPI_BOTTOM, which goes with a type of absolute addresses. */
    if (!address && buffer->type->true_lb < NULL_PAGE)
        return FAIL(self, MPI_ERR_BUFFER, "%s is a null pointer, but %s is %lld", names, count_name,
                    (long long)count);
    return MPI_SUCCESS;
}
