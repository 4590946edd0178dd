/*
 * Datatype queries, labels and misuse, and layouts that are hard on a simulator.
 * Ranks: 2
 * Options: --cfg=smpi/gather:ompi_basic_linear
 */
#include "errors.h"

#include <limits.h>
#include <unistd.h>

static void expect_bounds(MPI_Datatype type, MPI_Count bytes, MPI_Count lb, MPI_Count extent)
{
    MPI_Count got[3] = {0};

    MPI_Type_size_x(type, &got[0]);
    MPI_Type_get_extent_x(type, &got[1], &got[2]);
    EXPECT(got[0] == bytes && got[1] == lb && got[2] == extent);
}

/* Example 5.9 of the standard, in its MPI-1 form. */
static void markers(void)
{
    MPI_Datatype one, two;
    MPI_Aint ub = 0;

    MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-3, 0, 6},
                    (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &one);
    MPI_Type_contiguous(2, one, &two);
    expect_bounds(one, 4, -3, 9);
    expect_bounds(two, 8, -3, 18);
    MPI_Type_ub(two, &ub);
    EXPECT(ub == 15);
    expect_bounds(MPI_SHORT_INT, 6, 0, 8);
    expect_bounds(MPI_DOUBLE_INT, 12, 0, 16);
    MPI_Type_free(&one);
    MPI_Type_free(&two);
}

static void huge_and_deep(void)
{
    MPI_Datatype row, plane, chain = MPI_CHAR;
    int narrow = 0, position = 0;
    static char spread[40001], packed[20001];

    MPI_Type_vector(INT_MAX, 1, 2, MPI_CHAR, &row);
    MPI_Type_vector(1 << 20, 1, 3, row, &plane);
    MPI_Type_commit(&plane);
    expect_bounds(plane, (MPI_Count)INT_MAX << 20, 0, (2L * INT_MAX - 1) * (3 * (1 << 20) - 2));
    MPI_Type_size(plane, &narrow);
    EXPECT(narrow == MPI_UNDEFINED);
    MPI_Type_free(&row);
#ifndef MPICH /* which lets the extent overflow */
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Type_contiguous(INT_MAX, plane, &row));
#endif
    MPI_Type_free(&plane);

    for (MPI_Aint i = 1; i <= 20000; i++) {
        MPI_Datatype members[] = {chain, MPI_BYTE};

        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2 * i}, members, &chain);
        if (i > 1)
            MPI_Type_free(&members[0]);
        spread[2 * i] = (char)i;
    }
    MPI_Type_commit(&chain);
    MPI_Pack(spread, 1, chain, packed, sizeof packed, &position, MPI_COMM_WORLD);
    for (int i = 0; i <= 20000; i++)
        EXPECT(packed[i] == (char)i);
#ifndef MPICH /* which crashes in external32 on a struct */
    MPI_Aint external = 0;
    MPI_Pack_external("external32", spread, 1, chain, packed, sizeof packed, &external);
    EXPECT(external == sizeof packed && packed[20000] == (char)20000);
#endif
    MPI_Type_free(&chain);
}

static void contents(void)
{
    MPI_Datatype inner, outer, found;
    int combiner, integers[3];
    MPI_Count large[4], numbers[3];

    MPI_Type_vector(2, 3, 4, MPI_INT, &inner);
    MPI_Type_create_hvector_c(5, 6, 700, inner, &outer);
    MPI_Type_free(&inner);
#ifndef MPICH /* which gives MPI_ERR_OTHER */
    EXPECT_ERROR(MPI_ERR_TYPE,
                 MPI_Type_get_envelope(outer, integers, integers + 1, integers + 2, &combiner));
#endif
    MPI_Type_get_envelope_c(outer, large, large + 1, large + 2, large + 3, &combiner);
    EXPECT(combiner == MPI_COMBINER_HVECTOR && !large[0] && !large[1] && large[2] == 3);
    MPI_Type_get_contents_c(outer, 0, 0, 3, 1, NULL, NULL, numbers, &inner);
    EXPECT(numbers[0] == 5 && numbers[1] == 6 && numbers[2] == 700);
    MPI_Type_free(&outer);
#ifndef MPICH /* which gives MPI_ERR_OTHER */
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Type_get_contents(inner, 2, 0, 1, integers, NULL, &found));
#endif
    MPI_Type_get_contents(inner, 3, 0, 1, integers, NULL, &found);
    EXPECT(integers[0] == 2 && integers[1] == 3 && integers[2] == 4 && found == MPI_INT);
    MPI_Type_free(&inner);
}

static void matching_types(void)
{
    MPI_Datatype first, second;

    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &first);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &second);
    EXPECT(first == second);
#ifndef MPICH /* which lets it pass */
    EXPECT_ERROR(MPI_ERR_TYPE, MPI_Type_free(&second));
#endif
    expect_bounds(first, 8, 0, 8);
    MPI_Type_create_f90_integer(5, &first);
    expect_bounds(first, 4, 0, 4);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &first);
    EXPECT(first == MPI_COMPLEX16);
#if MPI_VERSION >= 5
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &second);
    EXPECT(second == MPI_DOUBLE_INT);
#endif
}

static int count_deletion(MPI_Datatype type, int keyval, void *value, void *extra)
{
    (void)type, (void)keyval, (void)extra;
    ++*(int *)value;
    return MPI_SUCCESS;
}

static void labels_are_private(void)
{
    char name[MPI_MAX_OBJECT_NAME];
    int keyval, length, flag, deletions = 0, *value = NULL;
    MPI_Datatype copy;

    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_deletion, &keyval, NULL);
    if (rank == 0) {
#ifndef MPICH /* which keeps the blanks at the end of a name */
        MPI_Type_set_name(MPI_INT, "mine  ");
#else
        MPI_Type_set_name(MPI_INT, "mine");
#endif
        MPI_Type_set_attr(MPI_INT, keyval, &deletions);
    }
    let_others_run();
    MPI_Type_get_name(MPI_INT, name, &length);
    EXPECT(strcmp(name, rank == 0 ? "mine" : "MPI_INT") == 0 && length == (int)strlen(name));
    MPI_Type_dup(MPI_INT, &copy);
    MPI_Type_get_attr(copy, keyval, &value, &flag);
    EXPECT(flag == (rank == 0));
    MPI_Type_free(&copy);
    MPI_Type_delete_attr(MPI_INT, keyval);
    EXPECT(deletions == (rank == 0 ? 2 : 0));
    MPI_Type_free_keyval(&keyval);
}

static void external32(void)
{
    struct sample {
        long whole;
        long double real;
        float single;
    } in = {-2, 1.5L, 1}, out = {0};
    const unsigned char wanted[24] = {0xff, 0xff, 0xff, 0xfe, 0x3f, 0xff, 0x80, [20] = 0x3f, 0x80};
    unsigned char packed[24];
    MPI_Aint position = 0, bytes = 0;
    MPI_Datatype type;

    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 16, 32},
                           (MPI_Datatype[]){MPI_LONG, MPI_LONG_DOUBLE, MPI_FLOAT}, &type);
    MPI_Type_commit(&type);
    MPI_Pack_external_size("external32", 1, type, &bytes);
    MPI_Pack_external("external32", &in, 1, type, packed, sizeof packed, &position);
    EXPECT(bytes == 24 && position == 24 && memcmp(packed, wanted, sizeof wanted) == 0);
    position = 0;
    MPI_Unpack_external("external32", packed, sizeof packed, &position, &out, 1, type);
    EXPECT(out.whole == -2 && out.real == 1.5L && out.single == 1);
    MPI_Type_free(&type);
}

/* One type spans a global, the stack and the heap, and each side in turn is the suspended one. */
static void absolute_addresses(void)
{
    static int global;
    int local = 0, *heap = malloc(sizeof *heap);
    MPI_Aint places[3];
    MPI_Datatype type;

    EXPECT(heap);
    MPI_Get_address(&global, &places[0]);
    MPI_Get_address(&local, &places[1]);
    MPI_Address(heap, &places[2]);
    MPI_Type_create_hindexed_block(3, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    for (int late = 0; late < 2; late++) {
        global = local = *heap = 0;
        usleep(rank == late ? 1000 : 0);
        if (rank == 0) {
            global = 1, local = 2, *heap = 3;
            MPI_Ssend(MPI_BOTTOM, 1, type, 1, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(MPI_BOTTOM, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        EXPECT(global == 1 && local == 2 && *heap == 3);
    }
    MPI_Type_free(&type);
    free(heap);
}

#ifndef MPICH /* which folds nothing */
/* The middle block of the source is folded, so the target keeps what it had there. */
static void partly_folded(void)
{
    const MPI_Aint block = 1 << 22;
    size_t folded[] = {block, 2 * block};
    char *source = SMPI_PARTIAL_SHARED_MALLOC(3 * block, folded, 1);
    char target[] = "......";
    MPI_Datatype far_apart, spaced;

    for (int i = 0; i < 3; i++)
        source[i * block + block / 2] = (char)('a' + i);
    MPI_Type_create_resized(MPI_CHAR, 0, block, &far_apart);
    MPI_Type_create_resized(MPI_CHAR, 0, 2, &spaced);
    MPI_Type_commit(&far_apart);
    MPI_Type_commit(&spaced);
    MPI_Gather(source + block / 2, 3, far_apart, target, 3, spaced, 0, MPI_COMM_SELF);
    EXPECT(strcmp(target, "a...c.") == 0);
    MPI_Type_free(&far_apart);
    MPI_Type_free(&spaced);
    SMPI_SHARED_FREE(source);
}
#endif

static void misuse(void)
{
    MPI_Datatype type;
    int data[4] = {0}, position = 0;
    char packed[15];

    EXPECT_ERROR(MPI_ERR_COUNT, MPI_Type_contiguous(-1, MPI_INT, &type));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Type_indexed(1, NULL, data, MPI_INT, &type));
    EXPECT_ERROR(MPI_ERR_ARG,
                 MPI_Type_create_darray(2, 0, 1, (int[]){9}, (int[]){MPI_DISTRIBUTE_BLOCK},
                                        (int[]){4}, (int[]){2}, MPI_ORDER_C, MPI_INT, &type));
    MPI_Type_contiguous(4, MPI_INT, &type);
    EXPECT_ERROR(MPI_ERR_TYPE, MPI_Pack(data, 1, type, packed, 15, &position, MPI_COMM_WORLD));
    MPI_Type_commit(&type);
#ifndef MPICH /* which gives other classes, or none, or crashes */
    EXPECT_ERROR(MPI_ERR_TRUNCATE, MPI_Pack(data, 1, type, packed, 15, &position, MPI_COMM_WORLD));
    EXPECT_ERROR(MPI_ERR_BUFFER, MPI_Pack(NULL, 1, type, packed, 15, &position, MPI_COMM_WORLD));

    MPI_Datatype stale = type;
    int bytes = 0;

    MPI_Type_free(&type);
    EXPECT(type == MPI_DATATYPE_NULL && MPI_Type_size(stale, &bytes) == MPI_ERR_TYPE);
    EXPECT_ERROR(MPI_ERR_TYPE,
                 MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, &stale, &type));
    EXPECT_ERROR(MPI_ERR_TYPE, MPI_Type_size((MPI_Datatype)data, &bytes));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Type_vector(1, -1, 1, MPI_INT, &type));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Type_create_subarray(1, (int[]){4}, (int[]){2}, (int[]){3},
                                                       MPI_ORDER_C, MPI_INT, &type));
#endif
}

int main(void)
{
    join();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    markers();
    huge_and_deep();
    contents();
    matching_types();
    labels_are_private();
#ifndef MPICH /* which crashes in external32 on a struct */
    external32();
#endif
    absolute_addresses();
#ifndef MPICH
    partly_folded();
#endif
    misuse();
    return MPI_Finalize();
}
