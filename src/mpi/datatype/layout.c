#include "mpi/datatype/layout.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    FEW_STRETCHES = 4,
    DEEP = 32, /* a layout that nests further is not walked as it is */
    FEW_RUNS = 32,
    TILE = 64
};

struct layout *layout_of_run(MPI_Count length)
{
    struct layout *layout = allocate(1, sizeof *layout + sizeof(struct stretch));

    *layout = (struct layout){.references = 1, .size = length, .count = 1, .depth = 1};
    layout->stretches[0] = (struct stretch){.count = 1, .length = length};
    return layout;
}

static void drop(struct layout *layout, struct layout **doomed)
{
    if (!layout || --layout->references > 0)
        return;
    layout->next_doomed = *doomed;
    *doomed = layout;
}

/* With a list and not by recursion, as layouts nest as deeply as types do. */
void layout_release(struct layout *layout)
{
    struct layout *doomed = NULL;

    drop(layout, &doomed);
    while (doomed) {
        layout = doomed;
        doomed = layout->next_doomed;
        for (size_t i = 0; i < layout->count; i++)
            drop(layout->stretches[i].inner, &doomed);
        drop(layout->shallow, &doomed);
        free(layout);
    }
}

static bool continues_at(const struct stretch *stretch, MPI_Count distance)
{
    MPI_Count span = 0;

    return !__builtin_mul_overflow(stretch->count, stretch->stride, &span) && span == distance;
}

/* The simplest single stretch for `count` copies of a layout. */
static struct stretch repeat(struct layout *layout, MPI_Count count, MPI_Count stride)
{
    struct stretch stretch = layout->stretches[0];

    if (layout->count == 1 && count == 1)
        return stretch;
    if (layout->count > 1 || (stretch.count > 1 && !continues_at(&stretch, stride)))
        return (struct stretch){
            .count = count, .stride = stride, .length = layout->size, .inner = layout};
    if (stretch.count == 1)
        stretch.stride = stride;
    stretch.count *= count;
    if (!stretch.inner && stretch.stride == stretch.length)
        return (struct stretch){
            .offset = stretch.offset, .count = 1, .length = stretch.count * stretch.length};
    return stretch;
}

static bool absorb(struct stretch *last, const struct stretch *next)
{
    MPI_Count distance = 0;

    if (next->count != 1 || last->inner != next->inner ||
        __builtin_sub_overflow(next->offset, last->offset, &distance))
        return false;
    if (!last->inner && last->count == 1 && distance == last->length) {
        last->length += next->length;
        return true;
    }
    if (last->length != next->length || (last->count > 1 && !continues_at(last, distance)))
        return false;
    if (last->count++ == 1)
        last->stride = distance;
    return true;
}

static void append(struct layout_builder *builder, struct stretch stretch, MPI_Count offset)
{
    stretch.offset += offset;
    if (builder->count > 0 && absorb(&builder->stretches[builder->count - 1], &stretch))
        return;
    if (stretch.inner)
        stretch.inner->references++;
    builder->stretches =
        make_room(builder->stretches, builder->count, &builder->capacity, sizeof stretch);
    builder->stretches[builder->count++] = stretch;
}

void layout_add(struct layout_builder *builder, struct layout *layout, MPI_Count offset,
                MPI_Count count, MPI_Count stride)
{
    if (!layout || count == 0)
        return;
    if (count == 1 && layout->count <= FEW_STRETCHES) {
        for (size_t i = 0; i < layout->count; i++)
            append(builder, layout->stretches[i], offset);
        return;
    }
    append(builder, repeat(layout, count, stride), offset);
}

struct layout *layout_finish(struct layout_builder *builder)
{
    if (builder->count == 0)
        return NULL;
    struct layout *layout = allocate(1, sizeof *layout + builder->count * sizeof(struct stretch));

    *layout = (struct layout){.references = 1, .count = builder->count, .depth = 1};
    for (size_t i = 0; i < layout->count; i++) {
        struct stretch *stretch = &layout->stretches[i];

        *stretch = builder->stretches[i];
        stretch->position = layout->size;
        layout->size += stretch->count * stretch->length;
        if (stretch->inner && stretch->inner->depth >= layout->depth)
            layout->depth = stretch->inner->depth + 1;
    }
    free(builder->stretches);
    return layout;
}

/* The stretches of a layout that are yet to be taken, and where that layout lies. */
struct remainder {
    const struct stretch *next, *end;
    MPI_Count offset;
};

static struct layout *shallow_form(struct layout *layout);

/*
 * Spells out each deep layout that occurs once. One that is repeated stays inside, but at least
 * doubles the size, which bounds both this recursion and the depth of the result.
 */
static struct layout *unnest(const struct layout *layout)
{
    struct remainder *stack = allocate(layout->depth, sizeof *stack);
    struct layout_builder builder = {0};
    size_t height = 0;

    stack[height++] = (struct remainder){layout->stretches, layout->stretches + layout->count, 0};
    while (height > 0) {
        struct remainder *top = &stack[height - 1];

        if (top->next == top->end) {
            height--;
            continue;
        }
        struct stretch stretch = *top->next++;
        struct layout *inner = stretch.inner;

        if (inner && inner->depth > DEEP && stretch.count == 1) {
            /* Or a type that is used at each step of its growth would keep every step's form. */
            layout_release(inner->shallow);
            inner->shallow = NULL;
            stack[height++] = (struct remainder){inner->stretches, inner->stretches + inner->count,
                                                 top->offset + stretch.offset};
        } else {
            stretch.inner = inner ? shallow_form(inner) : NULL;
            append(&builder, stretch, top->offset);
        }
    }
    free(stack);
    return layout_finish(&builder);
}

/* Made at the first walk and not with the type, so that adding a member takes constant time. */
static struct layout *shallow_form(struct layout *layout)
{
    if (layout->depth <= DEEP)
        return layout;
    if (!layout->shallow)
        layout->shallow = unnest(layout);
    return layout->shallow;
}

static MPI_Count least(MPI_Count a, MPI_Count b)
{
    return a < b ? a : b;
}

static void visit_in_order(struct walk *walk, MPI_Count at, MPI_Count stride, MPI_Count length,
                           MPI_Count count)
{
    walk->visit(walk, &(struct runs){at, stride, walk->position, length, length, count});
    walk->position += count * length;
}

static bool has_few_runs(const struct layout *layout)
{
    MPI_Count runs = 0;

    for (size_t i = 0; i < layout->count && runs <= FEW_RUNS; i++)
        runs += layout->stretches[i].count;
    return layout->depth == 1 && runs <= FEW_RUNS;
}

/* Each run of the inner layout in turn, across `count` copies that stay in the cache. */
static void visit_across(struct walk *walk, const struct stretch *stretch, MPI_Count at,
                         MPI_Count count)
{
    struct runs runs = {.stride = stretch->stride,
                        .position = walk->position,
                        .position_stride = stretch->length,
                        .count = count};

    for (size_t i = 0; i < stretch->inner->count; i++) {
        const struct stretch *member = &stretch->inner->stretches[i];

        runs.length = member->length;
        for (MPI_Count j = 0; j < member->count; j++) {
            runs.offset = at + member->offset + j * member->stride;
            walk->visit(walk, &runs);
            runs.position += runs.length;
        }
    }
    walk->position += count * stretch->length;
}

static void walk_copies(struct walk *walk, const struct stretch *stretch, MPI_Count at,
                        MPI_Count count)
{
    const struct layout *inner = stretch->inner;

    if (!inner) {
        visit_in_order(walk, at, stretch->stride, stretch->length, count);
    } else if (walk->in_any_order && count > FEW_STRETCHES && has_few_runs(inner)) {
        for (MPI_Count done = 0; done < count; done += TILE)
            visit_across(walk, stretch, at + done * stretch->stride, least(TILE, count - done));
    } else if (walk->visit_flat && inner->depth == 1) {
        for (MPI_Count copy = 0; copy < count; copy++, walk->position += inner->size)
            walk->visit_flat(walk, inner, at + copy * stretch->stride);
    } else {
        for (MPI_Count copy = 0; copy < count; copy++)
            for (const struct stretch *in = inner->stretches; in < inner->stretches + inner->count;
                 in++)
                walk_copies(walk, in, at + copy * stretch->stride + in->offset, in->count);
    }
}

static const struct stretch *stretch_holding(const struct layout *layout, MPI_Count position)
{
    size_t low = 0;
    size_t high = layout->count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;

        if (layout->stretches[middle].position <= position)
            low = middle;
        else
            high = middle;
    }
    return &layout->stretches[low];
}

static void walk_stretch(struct walk *walk, const struct stretch *stretch, MPI_Count origin,
                         MPI_Count skip, MPI_Count bytes);

static void walk_part_of_copy(struct walk *walk, const struct layout *inner, MPI_Count at,
                              MPI_Count skip, MPI_Count bytes)
{
    if (!inner) {
        visit_in_order(walk, at + skip, 0, bytes, 1);
        return;
    }
    for (const struct stretch *stretch = stretch_holding(inner, skip); bytes > 0; stretch++) {
        MPI_Count within = skip - stretch->position;
        MPI_Count taken = least(bytes, stretch->count * stretch->length - within);

        walk_stretch(walk, stretch, at, within, taken);
        skip += taken;
        bytes -= taken;
    }
}

static void walk_stretch(struct walk *walk, const struct stretch *stretch, MPI_Count origin,
                         MPI_Count skip, MPI_Count bytes)
{
    MPI_Count at = origin + stretch->offset;

    if (bytes == stretch->count * stretch->length) {
        walk_copies(walk, stretch, at, stretch->count);
        return;
    }
    MPI_Count within = skip % stretch->length;
    MPI_Count head = within ? least(bytes, stretch->length - within) : 0;
    MPI_Count first = skip / stretch->length + (within != 0);
    MPI_Count whole = (bytes - head) / stretch->length;
    MPI_Count tail = (bytes - head) % stretch->length;

    if (head)
        walk_part_of_copy(walk, stretch->inner, at + (first - 1) * stretch->stride, within, head);
    if (whole)
        walk_copies(walk, stretch, at + first * stretch->stride, whole);
    if (tail)
        walk_part_of_copy(walk, stretch->inner, at + (first + whole) * stretch->stride, 0, tail);
}

void layout_walk(struct layout *layout, MPI_Count extent, MPI_Count skip, MPI_Count bytes,
                 struct walk *walk)
{
    walk->position = 0;
    if (bytes <= 0)
        return;
    struct layout *walked = shallow_form(layout);
    struct stretch all = repeat(walked, (skip + bytes - 1) / layout->size + 1, extent);

    /* A visitor may walk a layout that holds this one, which then drops its shallow form. */
    walked->references++;
    walk_stretch(walk, &all, 0, skip, bytes);
    layout_release(walked);
}
