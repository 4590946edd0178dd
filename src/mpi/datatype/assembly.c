#include "mpi/datatype/assembly.h"

#include "mpi/datatype/layout.h"

/* The least or the greatest of some displacements. Once a marker is among them, only markers count.
 */
struct bound {
    MPI_Count value;
    bool is_set, is_marker;
};

struct assembly {
    struct datatype type;
    struct bound lb, ub, true_lb, true_ub;
    struct layout_builder layout;
    bool *fits;
};

static MPI_Count fit(bool *fits, __int128_t value)
{
    if (value < INT64_MIN || value > INT64_MAX)
        *fits = false;
    return *fits ? (MPI_Count)value : 0;
}

/* start + count * step */
static MPI_Count advance(bool *fits, MPI_Count start, MPI_Count count, MPI_Count step)
{
    return fit(fits, start + (__int128_t)count * step);
}

static void widen(struct bound *bound, MPI_Count value, bool is_marker, bool upwards)
{
    bool is_beyond = upwards ? value > bound->value : value < bound->value;

    if (!bound->is_set || is_marker > bound->is_marker ||
        (is_marker == bound->is_marker && is_beyond))
        *bound = (struct bound){value, true, is_marker};
}

static void add_data(struct assembly *whole, const struct datatype *part, MPI_Count count)
{
    struct datatype *type = &whole->type;

    type->base = type->size == 0 || type->base == part->base ? part->base : NULL;
    type->size = advance(whole->fits, type->size, count, part->size);
    type->elements = advance(whole->fits, type->elements, count, part->elements);
    type->external_size = advance(whole->fits, type->external_size, count, part->external_size);
    if (part->alignment > type->alignment)
        type->alignment = part->alignment;
}

/* Adds `count` copies of a type, `stride` apart from `offset`. */
static void add(struct assembly *whole, const struct datatype *part, MPI_Count offset,
                MPI_Count count, MPI_Count stride)
{
    bool *fits = whole->fits;

    if (count == 0 || (part->size == 0 && !part->has_lb_marker && !part->has_ub_marker))
        return;
    MPI_Count last = advance(fits, offset, count - 1, stride);
    __int128_t low = stride < 0 ? last : offset;
    __int128_t high = stride < 0 ? offset : last;

    widen(&whole->lb, fit(fits, low + part->lb), part->has_lb_marker, false);
    widen(&whole->ub, fit(fits, high + part->lb + part->extent), part->has_ub_marker, true);
    if (part->size == 0)
        return;
    widen(&whole->true_lb, fit(fits, low + part->true_lb), false, false);
    widen(&whole->true_ub, fit(fits, high + part->true_lb + part->true_extent), false, true);
    add_data(whole, part, count);
    if (*fits)
        layout_add(&whole->layout, part->layout, offset, count, stride);
}

static void set_markers(struct assembly *whole, MPI_Count lb, MPI_Count extent)
{
    whole->lb = (struct bound){lb, true, true};
    whole->ub = (struct bound){advance(whole->fits, lb, 1, extent), true, true};
}

static void finish(struct assembly *whole, struct datatype *type)
{
    *type = whole->type;
    type->lb = whole->lb.value;
    type->extent = fit(whole->fits, (__int128_t)whole->ub.value - type->lb);
    type->has_lb_marker = whole->lb.is_marker;
    type->has_ub_marker = whole->ub.is_marker;
    type->true_lb = whole->true_lb.value;
    type->true_extent = fit(whole->fits, (__int128_t)whole->true_ub.value - type->true_lb);
    type->layout = layout_finish(&whole->layout);
    type->is_dense = layout_is_one_run(type->layout) && type->size == type->extent;
}

/* Adds `count` blocks, `stride` apart, each of `length` copies of a type, `step` apart. */
static void add_blocks(struct assembly *whole, const struct datatype *part, MPI_Count offset,
                       MPI_Count count, MPI_Count stride, MPI_Count length, MPI_Count step)
{
    struct assembly inner = {.fits = whole->fits};
    struct datatype block;

    if (count == 0)
        return;
    add(&inner, part, 0, length, step);
    finish(&inner, &block);
    add(whole, &block, offset, count, stride);
    layout_release(block.layout);
}

static void add_vector(struct assembly *whole, const struct recipe *recipe,
                       const struct datatype *old)
{
    const MPI_Count *numbers = recipe->numbers;
    MPI_Count unit = recipe->combiner == MPI_COMBINER_VECTOR ? old->extent : 1;

    add_blocks(whole, old, 0, numbers[0], advance(whole->fits, 0, numbers[2], unit), numbers[1],
               old->extent);
}

static void add_listed(struct assembly *whole, const struct recipe *recipe,
                       struct datatype *const *types)
{
    int combiner = recipe->combiner;
    bool has_one_length =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    bool is_scaled = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
    const MPI_Count *lengths = recipe_argument(recipe, 1);
    const MPI_Count *displacements = recipe_argument(recipe, 2);

    for (MPI_Count i = 0; i < recipe->length; i++) {
        const struct datatype *old = types[combiner == MPI_COMBINER_STRUCT ? i : 0];
        MPI_Count offset = advance(whole->fits, 0, displacements[i], is_scaled ? old->extent : 1);

        add(whole, old, offset, lengths[has_one_length ? 0 : i], old->extent);
    }
}

/* The extent is rounded up as a C compiler rounds the size of a structure. */
static void pad_struct(struct assembly *whole)
{
    int alignment = whole->type.alignment;

    if (whole->ub.is_marker || alignment <= 1)
        return;
    uint64_t padding = ((uint64_t)whole->lb.value - (uint64_t)whole->ub.value) % alignment;

    whole->ub.value = advance(whole->fits, whole->ub.value, 1, (MPI_Count)padding);
}

/* A darray's or a subarray's share of one dimension: `length` indices in every `period`. */
struct share {
    MPI_Count size, first, length, period;
};

static struct share subarray_share(const struct recipe *recipe, MPI_Count dimension)
{
    MPI_Count size = recipe_argument(recipe, SUBARRAY_SIZES)[dimension];

    return (struct share){size, recipe_argument(recipe, SUBARRAY_STARTS)[dimension],
                          recipe_argument(recipe, SUBARRAY_SUBSIZES)[dimension], size};
}

MPI_Count darray_block_length(const struct recipe *recipe, MPI_Count dimension)
{
    MPI_Count size = recipe_argument(recipe, DARRAY_GSIZES)[dimension];
    MPI_Count distribution = recipe_argument(recipe, DARRAY_DISTRIBS)[dimension];
    MPI_Count given = recipe_argument(recipe, DARRAY_DARGS)[dimension];

    if (distribution == MPI_DISTRIBUTE_NONE)
        return size;
    if (given != MPI_DISTRIBUTE_DFLT_DARG)
        return given;
    if (distribution == MPI_DISTRIBUTE_CYCLIC)
        return 1;
    return (size - 1) / recipe_argument(recipe, DARRAY_PSIZES)[dimension] + 1;
}

static struct share darray_share(const struct recipe *recipe, MPI_Count dimension, bool *fits)
{
    const MPI_Count *grid = recipe_argument(recipe, DARRAY_PSIZES);
    MPI_Count length = darray_block_length(recipe, dimension);
    MPI_Count rank = recipe->numbers[DARRAY_RANK];

    /* The grid of processes is row-major, whatever the order of the array. */
    for (MPI_Count later = dimension + 1; later < recipe->length; later++)
        rank /= grid[later];
    return (struct share){recipe_argument(recipe, DARRAY_GSIZES)[dimension],
                          advance(fits, 0, rank % grid[dimension], length), length,
                          advance(fits, 0, grid[dimension], length)};
}

/* Replaces the assembly, a slice of the array, by a share of as many slices as the dimension has.
 */
static void add_dimension(struct assembly *whole, struct share share)
{
    bool *fits = whole->fits;
    struct datatype slice;

    finish(whole, &slice);
    *whole = (struct assembly){.fits = fits};
    set_markers(whole, 0, advance(fits, 0, share.size, slice.extent));
    if (*fits && share.first < share.size) {
        MPI_Count blocks = (share.size - share.first) / share.period;
        MPI_Count left = (share.size - share.first) % share.period;

        add_blocks(whole, &slice, share.first * slice.extent, blocks,
                   blocks > 1 ? share.period * slice.extent : 0, share.length, slice.extent);
        add(whole, &slice, (share.size - left) * slice.extent,
            left < share.length ? left : share.length, slice.extent);
        set_markers(whole, 0, share.size * slice.extent);
    }
    layout_release(slice.layout);
}

static void add_array(struct assembly *whole, const struct recipe *recipe,
                      const struct datatype *old)
{
    bool is_darray = recipe->combiner == MPI_COMBINER_DARRAY;
    MPI_Count order = *recipe_argument(recipe, is_darray ? (int)DARRAY_ORDER : SUBARRAY_ORDER);

    add(whole, old, 0, 1, 0);
    for (MPI_Count i = 0; i < recipe->length; i++) {
        MPI_Count dimension = order == MPI_ORDER_C ? recipe->length - 1 - i : i;

        add_dimension(whole, is_darray ? darray_share(recipe, dimension, whole->fits)
                                       : subarray_share(recipe, dimension));
    }
}

bool assemble(const struct recipe *recipe, struct datatype *const *types, struct datatype *result)
{
    bool fits = true;
    struct assembly whole = {.fits = &fits};

    switch (recipe->combiner) {
    case MPI_COMBINER_CONTIGUOUS:
        add(&whole, types[0], 0, recipe->numbers[0], types[0]->extent);
        break;
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        add_vector(&whole, recipe, types[0]);
        break;
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
        add_listed(&whole, recipe, types);
        break;
    case MPI_COMBINER_STRUCT:
        add_listed(&whole, recipe, types);
        pad_struct(&whole);
        break;
    case MPI_COMBINER_SUBARRAY:
    case MPI_COMBINER_DARRAY:
        add_array(&whole, recipe, types[0]);
        break;
    case MPI_COMBINER_RESIZED:
        add(&whole, types[0], 0, 1, 0);
        set_markers(&whole, recipe->numbers[0], recipe->numbers[1]);
        break;
    default:
        add(&whole, types[0], 0, 1, 0);
    }
    finish(&whole, result);
    return fits;
}
