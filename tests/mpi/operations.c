/*
 * Reduction operations, against C's own operators.
 * Ranks: 1
 */
#include "errors.h"

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    COUNT = 300 /* some whole blocks of each vectorised loop, and a remainder */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and expressions in a and b. */
#define CHECK(type, handle, op, result)                                                            \
    do {                                                                                           \
        type in[COUNT], inout[COUNT + 1], wanted[COUNT];                                           \
        for (int i = 0; i < COUNT; i++) {                                                          \
            type a = in[i] = (type)(i * 7 % 23 - 9);                                               \
            type b = inout[i] = (type)(i * 5 % 19 - 11);                                           \
            wanted[i] = (type)(result);                                                            \
        }                                                                                          \
        inout[COUNT] = 1;                                                                          \
        EXPECT(MPI_Reduce_local(in, inout, COUNT, handle, op) == MPI_SUCCESS);                     \
        for (int i = 0; i < COUNT; i++)                                                            \
            EXPECT(inout[i] == wanted[i]);                                                         \
        EXPECT(inout[COUNT] == 1);                                                                 \
    } while (0)

/* MPICH 4.0.2 compares unsigned integers as if they had a sign. */
#ifdef MPICH
#define IS_ORDERED(type) ((type)-1 < 1)
#else
#define IS_ORDERED(type) true
#endif

#define CHECK_NUMBER(type, handle, wide)                                                           \
    CHECK(type, handle, MPI_SUM, (wide)a + b);                                                     \
    CHECK(type, handle, MPI_PROD, (wide)a *b);                                                     \
    if (IS_ORDERED(type)) {                                                                        \
        CHECK(type, handle, MPI_MIN, a < b ? a : b);                                               \
        CHECK(type, handle, MPI_MAX, a < b ? b : a);                                               \
    }

#define CHECK_LOGICAL(type, handle)                                                                \
    CHECK(type, handle, MPI_LAND, a &&b);                                                          \
    CHECK(type, handle, MPI_LOR, a || b);                                                          \
    CHECK(type, handle, MPI_LXOR, !a != !b)

#define CHECK_INTEGER(type, handle)                                                                \
    CHECK_NUMBER(type, handle, uint64_t);                                                          \
    CHECK_LOGICAL(type, handle);                                                                   \
    CHECK(type, handle, MPI_BAND, a &b);                                                           \
    CHECK(type, handle, MPI_BOR, a | b);                                                           \
    CHECK(type, handle, MPI_BXOR, a ^ b)

/* A tie goes to the lower index. */
#define CHECK_PAIR(type, handle)                                                                   \
    do {                                                                                           \
        struct {                                                                                   \
            type value;                                                                            \
            int index;                                                                             \
        } in[] = {{1, 5}, {2, 1}, {3, 7}}, low[] = {{2, 0}, {2, 4}, {1, 8}}, high[3];              \
        memcpy(high, low, sizeof low);                                                             \
        MPI_Reduce_local(in, low, 3, handle, MPI_MINLOC);                                          \
        MPI_Reduce_local(in, high, 3, handle, MPI_MAXLOC);                                         \
        EXPECT(low[0].value == 1 && low[0].index == 5 && low[1].index == 1 && low[2].index == 8);  \
        EXPECT(high[0].index == 0 && high[1].index == 1 && high[2].value == 3);                    \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

static void signed_integers(void)
{
    CHECK_INTEGER(signed char, MPI_SIGNED_CHAR);
    CHECK_INTEGER(short, MPI_SHORT);
    CHECK_INTEGER(int, MPI_INT);
    CHECK_INTEGER(long, MPI_LONG);
}

static void unsigned_integers(void)
{
    CHECK_INTEGER(uint8_t, MPI_UINT8_T);
    CHECK_INTEGER(uint16_t, MPI_UNSIGNED_SHORT);
    CHECK_INTEGER(uint32_t, MPI_UNSIGNED);
    CHECK_INTEGER(uint64_t, MPI_UINT64_T);
    CHECK_LOGICAL(bool, MPI_C_BOOL);
}

static void reals_and_pairs(void)
{
    double complex in = 1 + 2 * I, sum = 3 + 4 * I, product = sum;

    CHECK_NUMBER(float, MPI_FLOAT, float);
    CHECK_NUMBER(double, MPI_DOUBLE, double);
    CHECK_NUMBER(long double, MPI_LONG_DOUBLE, long double);
    MPI_Reduce_local(&in, &sum, 1, MPI_C_DOUBLE_COMPLEX, MPI_SUM);
    MPI_Reduce_local(&in, &product, 1, MPI_DOUBLE_COMPLEX, MPI_PROD);
    EXPECT(sum == 4 + 6 * I && product == -5 + 10 * I);
    CHECK_PAIR(short, MPI_SHORT_INT);
    CHECK_PAIR(int, MPI_2INT);
    CHECK_PAIR(long, MPI_LONG_INT);
    CHECK_PAIR(float, MPI_FLOAT_INT);
    CHECK_PAIR(double, MPI_DOUBLE_INT);
    CHECK_PAIR(long double, MPI_LONG_DOUBLE_INT);
}

static void with_holes(void)
{
    static int in[15000], inout[15000];
    MPI_Datatype type;

    for (int i = 0; i < 15000; i++)
        in[i] = i, inout[i] = 1;
    MPI_Type_vector(5000, 2, 3, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Reduce_local(in, inout, 1, type, MPI_SUM);
    for (int i = 0; i < 15000; i++)
        EXPECT(inout[i] == (i % 3 == 2 ? 1 : i + 1));
    MPI_Type_free(&type);
}

static void subtract(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    EXPECT(*type == MPI_INT);
    for (MPI_Count i = 0; i < *count; i++)
        ((int *)inout)[i] = ((int *)in)[i] - ((int *)inout)[i];
}

static void large_count_operation(void)
{
    int in[] = {10, 20}, inout[] = {1, 2}, commutes = 1;
    MPI_Op op, stale;

    MPI_Op_create_c(subtract, 0, &op);
    MPI_Op_commutative(op, &commutes);
    MPI_Reduce_local(in, inout, 2, MPI_INT, op);
    EXPECT(!commutes && inout[0] == 9 && inout[1] == 18);
    stale = op;
    MPI_Op_free(&op);
    EXPECT_ERROR(MPI_ERR_OP, MPI_Reduce_local(in, inout, 2, MPI_INT, stale));
}

static void misuse(void)
{
    int in[] = {10, 20}, inout[] = {1, 2};
    MPI_Op sum = MPI_SUM;

    EXPECT_ERROR(MPI_ERR_OP, MPI_Reduce_local(in, inout, 2, MPI_FLOAT, MPI_BAND));
    EXPECT_ERROR(MPI_ERR_OP, MPI_Reduce_local(in, inout, 2, MPI_INT, MPI_MAXLOC));
    EXPECT_ERROR(MPI_ERR_OP, MPI_Reduce_local(in, inout, 2, MPI_INT, MPI_REPLACE));
    EXPECT_ERROR(MPI_ERR_BUFFER, MPI_Reduce_local(MPI_IN_PLACE, inout, 2, MPI_INT, MPI_SUM));
    EXPECT_ERROR(MPI_ERR_OP, MPI_Op_free(&sum));
}

int main(void)
{
    join();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    signed_integers();
    unsigned_integers();
    reals_and_pairs();
#ifndef MPICH /* which lets no predefined operation work on a derived type */
    with_holes();
#endif
#ifndef MPICH /* which gives the function a wrong count */
    large_count_operation();
#endif
    misuse();
    return MPI_Finalize();
}
