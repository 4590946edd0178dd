#include "mpi/io/view.h"

/* Follows a type's runs, which must never go backwards. */
struct order_check {
    struct walk walk;
    MPI_Count last_start, end;
    bool goes_back, overlaps;
};

struct first_byte {
    struct walk walk;
    MPI_Count offset;
};

static void note_order(struct walk *walk, const struct runs *runs)
{
    struct order_check *check = CONTAINER_OF(walk, struct order_check, walk);

    check->goes_back |= runs->offset < check->last_start || (runs->count > 1 && runs->stride < 0);
    check->overlaps |=
        runs->offset < check->end || (runs->count > 1 && runs->stride < runs->length);
    check->last_start = runs->offset + (runs->count - 1) * runs->stride;
    check->end = check->last_start + runs->length;
}

static int check_order(struct rank *self, const char *name, const struct datatype *shape,
                       bool is_writable)
{
    struct order_check check = {.walk.visit = note_order};

    layout_walk(shape->layout, shape->extent, 0, shape->size, &check.walk);
    if (check.goes_back)
        return FAIL(self, MPI_ERR_IO, "%s has a negative or a decreasing displacement", name);
    if (check.overlaps && is_writable)
        return FAIL(self, MPI_ERR_IO, "%s overlaps itself, and the file is open for writing", name);
    return MPI_SUCCESS;
}

static int check_shapes(struct rank *self, const struct datatype *etype,
                        const struct datatype *filetype, bool is_writable)
{
    int error = check_order(self, "etype", etype, is_writable);

    if (!error)
        error = check_order(self, "filetype", filetype, is_writable);
    if (error || filetype->size == 0)
        return error;
    if (etype->size == 0 || filetype->size % etype->size != 0)
        return FAIL(self, MPI_ERR_ARG,
                    "filetype has %lld bytes, which is not a whole number of etypes of %lld",
                    (long long)filetype->size, (long long)etype->size);
    if (filetype->extent <= 0)
        return FAIL(self, MPI_ERR_TYPE, "filetype's extent is %lld, so it cannot tile the file",
                    (long long)filetype->extent);
    return MPI_SUCCESS;
}

int view_create(struct rank *self, struct datatype *etype, struct datatype *filetype,
                const char *datarep, bool is_writable, struct view *view)
{
    const struct datarep *found = datarep_named(self, datarep);
    struct datatype unit = {0};
    struct datatype tile = {0};

    if (!found)
        return FAIL(self, MPI_ERR_UNSUPPORTED_DATAREP,
                    "datarep is \"%.64s\", not native, internal, external32 or a registered name",
                    datarep);
    int error = datarep_shape(self, found, etype, &unit);

    if (!error)
        error = datarep_shape(self, found, filetype, &tile);
    if (!error)
        error = check_shapes(self, &unit, &tile, is_writable);
    layout_release(unit.layout);
    if (error) {
        layout_release(tile.layout);
        return error;
    }
    *view = (struct view){.etype = datatype_hold(etype),
                          .filetype = datatype_hold(filetype),
                          .datarep = found,
                          .etype_size = unit.size > 0 ? unit.size : 1,
                          .filetype_extent = tile.extent,
                          .filetype_end = tile.true_lb + tile.true_extent,
                          .layout = tile.layout};
    return MPI_SUCCESS;
}

void view_destroy(struct view *view)
{
    datatype_release(view->etype);
    datatype_release(view->filetype);
    layout_release(view->layout);
}

/* Whether the offsets of that much data fit an MPI_Offset. The view is not empty. */
static bool is_addressable(const struct view *view, MPI_Offset position, MPI_Count bytes)
{
    __int128_t end = (__int128_t)position * view->etype_size + bytes;

    if (end > INT64_MAX - view->layout->size)
        return false;
    __int128_t last_tile = (end - 1) / view->layout->size * view->filetype_extent;

    return last_tile + view->filetype_end + view->displacement <= INT64_MAX;
}

int view_region(struct rank *self, const struct view *view, MPI_Offset position, MPI_Count bytes,
                struct file_region *region)
{
    *region = (struct file_region){view->displacement, view->layout, view->filetype_extent, 0};
    if (bytes == 0)
        return MPI_SUCCESS;
    if (!view->layout)
        return FAIL(self, MPI_ERR_IO, "the view's filetype is empty, but there is data to move");
    if (!is_addressable(view, position, bytes))
        return FAIL(self, MPI_ERR_ARG, "offset %lld lies past the end of any file",
                    (long long)position);
    region->skip = position * view->etype_size;
    return MPI_SUCCESS;
}

static void note_first_byte(struct walk *walk, const struct runs *runs)
{
    CONTAINER_OF(walk, struct first_byte, walk)->offset = runs->offset;
}

static MPI_Offset offset_of(const struct view *view, MPI_Offset position)
{
    struct first_byte first = {.walk.visit = note_first_byte};

    if (view->layout)
        layout_walk(view->layout, view->filetype_extent, position * view->etype_size, 1,
                    &first.walk);
    return view->displacement + first.offset;
}

int view_byte_offset(struct rank *self, const struct view *view, MPI_Offset position,
                     MPI_Offset *offset)
{
    struct file_region region;
    int error = view->layout ? view_region(self, view, position, 1, &region) : MPI_SUCCESS;

    if (!error)
        *offset = offset_of(view, position);
    return error;
}

MPI_Offset view_end(const struct view *view, MPI_Offset file_size)
{
    MPI_Offset low = 0;
    MPI_Offset high = view->layout ? INT64_MAX : 0;

    while (low < high) {
        MPI_Offset middle = low + (high - low) / 2;

        if (is_addressable(view, middle, 1) && offset_of(view, middle) < file_size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
