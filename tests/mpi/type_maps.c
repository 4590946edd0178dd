/*
 * Random nested datatypes, against type maps that list every element as the standard defines them.
 * Ranks: 2
 */
#include "../ranks/expect.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    ROUNDS = 1500,
    MOST_ENTRIES = 3000,
    MOST_BLOCKS = 7,
    REACH = 1 << 16 /* of displacements, each way */
};

struct entry {
    long at;
    int size;
};

struct map {
    MPI_Datatype handle;
    struct entry entries[MOST_ENTRIES];
    int count, alignment;
    long lb, ub;
    bool has_bounds, has_markers, is_too_large;
    bool is_disputed; /* MPICH 4.0 does not give it the standard's bounds */
};

/* Globals, so that a message must find them in a suspended rank's segment. */
static unsigned char source[2 * REACH], target[2 * REACH];
static unsigned char wanted[2 * REACH], packed[8 * MOST_ENTRIES], stream[8 * MOST_ENTRIES];

static int draw(int low, int high)
{
    static uint64_t state = 2024;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((state >> 33) % (uint64_t)(high - low + 1));
}

static long extent_of(const struct map *map)
{
    return map->ub - map->lb;
}

static void set_markers(struct map *map, long lb, long ub)
{
    map->lb = lb;
    map->ub = ub;
    map->has_bounds = map->has_markers = true;
}

static void place(struct map *map, const struct map *old, long at)
{
    bool replaces = !map->has_bounds || old->has_markers > map->has_markers;

    if (old->has_bounds && old->has_markers >= map->has_markers) {
        if (replaces || at + old->lb < map->lb)
            map->lb = at + old->lb;
        if (replaces || at + old->ub > map->ub)
            map->ub = at + old->ub;
        map->has_bounds = true;
        map->has_markers = old->has_markers;
    }
    map->is_too_large |= old->is_too_large || map->count + old->count > MOST_ENTRIES;
    for (int i = 0; i < old->count && !map->is_too_large; i++) {
        map->entries[map->count++] = (struct entry){at + old->entries[i].at, old->entries[i].size};
        map->is_too_large = labs(at + old->entries[i].at) > REACH - 8;
        if (old->alignment > map->alignment)
            map->alignment = old->alignment;
    }
}

static void place_block(struct map *map, const struct map *old, long at, int length)
{
    for (int i = 0; i < length; i++)
        place(map, old, at + i * extent_of(old));
}

static void discard(struct map *map)
{
    if (map->handle != MPI_DATATYPE_NULL)
        MPI_Type_free(&map->handle);
    free(map);
}

static struct map *random_map(int depth);

static void make_basic(struct map *map, const struct map *unused)
{
    const MPI_Datatype basics[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    int which = draw(0, 3);

    (void)unused;
    MPI_Type_dup(basics[which], &map->handle);
    map->ub = map->alignment = 1 << which;
    map->entries[map->count++] = (struct entry){0, 1 << which};
    map->has_bounds = true;
}

static void make_contiguous(struct map *map, const struct map *old)
{
    int count = draw(0, 9);

    MPI_Type_contiguous(count, old->handle, &map->handle);
    place_block(map, old, 0, count);
}

static void make_vector(struct map *map, const struct map *old)
{
    int count = draw(1, 12);
    int length = draw(1, 3);
    int stride = draw(-4, 6);
    long step = draw(0, 1) ? stride * extent_of(old) : 8 * stride + 1;

    if (step == stride * extent_of(old))
        MPI_Type_vector(count, length, stride, old->handle, &map->handle);
    else
        MPI_Type_create_hvector_c(count, length, step, old->handle, &map->handle);
    for (int i = 0; i < count; i++)
        place_block(map, old, i * step, length);
}

static void make_indexed(struct map *map, const struct map *old)
{
    int count = draw(0, MOST_BLOCKS);
    int lengths[MOST_BLOCKS] = {draw(0, 2)};
    int starts[MOST_BLOCKS] = {draw(-3, 3)};
    bool is_even = draw(0, 1);

    for (int i = 1; i < count; i++) {
        lengths[i] = is_even ? lengths[0] : draw(0, 3);
        starts[i] = starts[i - 1] + lengths[i - 1] + draw(-1, 2);
    }
    if (is_even)
        MPI_Type_create_indexed_block(count, lengths[0], starts, old->handle, &map->handle);
    else
        MPI_Type_indexed(count, lengths, starts, old->handle, &map->handle);
    for (int i = 0; i < count; i++)
        place_block(map, old, starts[i] * extent_of(old), lengths[i]);
}

static void make_struct(struct map *map, const struct map *old)
{
    struct map *other = random_map(draw(0, 1));
    int count = draw(1, MOST_BLOCKS);
    int lengths[MOST_BLOCKS];
    MPI_Aint starts[MOST_BLOCKS];
    MPI_Datatype types[MOST_BLOCKS];
    long at = draw(-8, 8);

    for (int i = 0; i < count; i++) {
        const struct map *member = draw(0, 1) ? old : other;

        lengths[i] = draw(0, 2);
        starts[i] = at;
        types[i] = member->handle;
        place_block(map, member, at, lengths[i]);
        at += lengths[i] * extent_of(member) + 4L * draw(0, 1);
    }
    MPI_Type_create_struct(count, lengths, starts, types, &map->handle);
    while (!map->has_markers && map->alignment > 0 && extent_of(map) % map->alignment != 0)
        map->ub++;
    discard(other);
}

static void make_resized(struct map *map, const struct map *old)
{
    long lb = draw(-8, 8);
    long extent = draw(0, 5) ? extent_of(old) + draw(0, 8) : draw(-20, 20);

    MPI_Type_create_resized(old->handle, lb, extent, &map->handle);
    place(map, old, 0);
    set_markers(map, lb, lb + extent);
}

/* `owns` says which indices of each of two dimensions belong to the type. */
static void place_array(struct map *map, const struct map *old, const int sizes[2], int order,
                        bool owns[2][10])
{
    int fast = order == MPI_ORDER_C;

    for (int i = 0; i < sizes[0] * sizes[1]; i++)
        if (owns[fast][i % sizes[fast]] && owns[!fast][i / sizes[fast]])
            place(map, old, i * extent_of(old));
    set_markers(map, 0, extent_of(old) * sizes[0] * sizes[1]);
}

static void make_subarray(struct map *map, const struct map *old)
{
    int order = draw(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    int sizes[2], subsizes[2], starts[2];
    bool owns[2][10] = {0};

    for (int d = 0; d < 2; d++) {
        sizes[d] = draw(1, 6);
        subsizes[d] = draw(1, sizes[d]);
        starts[d] = draw(0, sizes[d] - subsizes[d]);
        memset(owns[d] + starts[d], true, subsizes[d]);
    }
    MPI_Type_create_subarray(2, sizes, subsizes, starts, order, old->handle, &map->handle);
    place_array(map, old, sizes, order, owns);
}

static void make_darray(struct map *map, const struct map *old)
{
    int order = draw(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    int sizes[2], grid[2], where[2], distributions[2], arguments[2];
    bool owns[2][10] = {0};

    for (int d = 0; d < 2; d++) {
        bool is_cyclic = draw(0, 1);

        sizes[d] = draw(1, 10);
        grid[d] = draw(1, 3);
        where[d] = draw(0, grid[d] - 1);
        distributions[d] = is_cyclic ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_BLOCK;
        int block = is_cyclic ? draw(1, 3) : (sizes[d] + grid[d] - 1) / grid[d];

        arguments[d] = is_cyclic && block > 1 ? block : MPI_DISTRIBUTE_DFLT_DARG;
        for (int i = 0; i < sizes[d]; i++)
            owns[d][i] = i / block % grid[d] == where[d];
    }
    MPI_Type_create_darray(grid[0] * grid[1], where[0] * grid[1] + where[1], 2, sizes,
                           distributions, arguments, grid, order, old->handle, &map->handle);
    place_array(map, old, sizes, order, owns);
}

static struct map *empty_map(void)
{
    struct map *map = calloc(1, sizeof *map);

    EXPECT(map);
    map->handle = MPI_DATATYPE_NULL;
    return map;
}

static struct map *random_map(int depth)
{
    static void (*const makers[])(struct map *, const struct map *) = {
        make_contiguous, make_vector,  make_indexed,  make_struct,
        make_struct,     make_resized, make_subarray, make_darray};
    struct map *map = empty_map();

    if (depth == 0) {
        make_basic(map, NULL);
        return map;
    }
    struct map *old = random_map(depth - 1);
    int which = draw(0, 7);

    makers[which](map, old);
#ifdef MPICH
    map->is_disputed =
        old->is_disputed || makers[which] == make_struct || map->count == 0 || extent_of(map) < 0;
#endif
    map->is_too_large |= old->is_too_large;
    discard(old);
    return map;
}

static void check_bounds(const struct map *map)
{
    long bytes = 0, low = 0, high = 0;
    MPI_Count got_size = 0, lb = 0, extent = 0;

    for (int i = 0; i < map->count; i++) {
        const struct entry *entry = &map->entries[i];

        bytes += entry->size;
        low = i == 0 || entry->at < low ? entry->at : low;
        high = i == 0 || entry->at + entry->size > high ? entry->at + entry->size : high;
    }
    MPI_Type_size_c(map->handle, &got_size);
    MPI_Type_get_extent_c(map->handle, &lb, &extent);
    EXPECT(got_size == bytes && lb == map->lb && extent == extent_of(map));
    MPI_Type_get_true_extent_c(map->handle, &lb, &extent);
    EXPECT(lb <= low && lb + extent == high);
#ifndef MPICH /* whose true lower bound of a darray may lie before its first element */
    EXPECT(lb == low);
#endif
}

/* Fills `stream` with the first entries' bytes of `source`, and gives their size. */
static int gather(const struct map *all, int entries)
{
    int bytes = 0;

    for (int i = 0; i < entries; bytes += all->entries[i++].size)
        memcpy(stream + bytes, source + REACH + all->entries[i].at, all->entries[i].size);
    return bytes;
}

/* Only those entries have been copied. Entries that overlap agree, as they have one source. */
static void expect_received(const struct map *all, int entries)
{
    for (int i = 0; i < entries; i++) {
        long at = REACH + all->entries[i].at;

        memcpy(wanted + at, source + at, all->entries[i].size);
    }
    EXPECT(memcmp(target, wanted, sizeof target) == 0);
    memset(target, 0, sizeof target);
    memset(wanted, 0, sizeof wanted);
}

static void check_packing(MPI_Datatype type, int count, const struct map *all)
{
    int bytes = gather(all, all->count);
    int position = 0;

    MPI_Pack(source + REACH, count, type, packed, bytes, &position, MPI_COMM_WORLD);
    EXPECT(position == bytes && memcmp(packed, stream, bytes) == 0);
    position = 0;
    MPI_Unpack(stream, bytes, &position, target + REACH, count, type, MPI_COMM_WORLD);
    expect_received(all, all->count);

#ifndef MPICH /* which crashes in external32 */
    MPI_Aint external = 0;

    MPI_Pack_external("external32", source + REACH, count, type, packed, bytes, &external);
    for (int i = 0, at = 0; i < all->count; at += all->entries[i++].size)
        EXPECT(packed[at] == stream[at + all->entries[i].size - 1]);
    external = 0;
    MPI_Unpack_external("external32", packed, bytes, &external, target + REACH, count, type);
    expect_received(all, all->count);
#endif
}

static void check_messages(MPI_Datatype type, int count, const struct map *all)
{
    int entries = draw(0, all->count);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;

    MPI_Irecv(target + REACH, count, type, !rank, 0, MPI_COMM_WORLD, &request);
    MPI_Ssend(source + REACH, count, type, !rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_received(all, all->count);

    MPI_Sendrecv(stream, gather(all, entries), MPI_PACKED, !rank, 1, target + REACH, count, type,
                 !rank, 1, MPI_COMM_WORLD, &status);
    expect_received(all, entries);
#ifndef MPICH /* which aborts on an array, and sets whole copies of the type */
    int elements = -1;

    MPI_Get_elements(&status, type, &elements);
    EXPECT(elements == entries);
    MPI_Status_set_elements(&status, type, entries);
    MPI_Get_count(&status, MPI_BYTE, &elements);
    EXPECT(elements == gather(all, entries));
#endif
}

int main(void)
{
    int checked = 0, disputed = 0;

    join();
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (unsigned char)draw(1, 255);
    for (int round = 0; round < ROUNDS; round++) {
        struct map *map = random_map(draw(1, 4));
        struct map *all = empty_map();
        int count = draw(0, 3) ? draw(1, 6) : draw(60, 200);

        place_block(all, map, 0, count);
        disputed += map->is_disputed;
        if (!all->is_too_large && !map->is_disputed) {
            MPI_Type_commit(&map->handle);
            check_bounds(map);
            check_packing(map->handle, count, all);
            check_messages(map->handle, count, all);
            checked++;
        }
        discard(all);
        discard(map);
    }
    EXPECT(checked > (ROUNDS - disputed) / 2 && disputed < 2 * ROUNDS / 3);
    return MPI_Finalize();
}
