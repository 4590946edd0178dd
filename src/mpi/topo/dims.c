/* MPI_Dims_create: the factors with the least spread, and among those the largest small ones. */
#include "mpi/calls/topology.h"
#include "mpi/core/check.h"

#include <limits.h>

enum {
    MOST_FACTORS = 31, /* with this many, an int has one factor of 1 at least */
    MOST_DIVISORS = 1600
};

struct search {
    int product, factor_count;
    int divisor_count;
    int divisors[MOST_DIVISORS]; /* rising */
    int best_spread;
    int trial[MOST_FACTORS], best[MOST_FACTORS]; /* falling */
};

/* Any value above INT_MAX stands for all of them. */
static long power(long base, int exponent)
{
    long result = 1;

    for (int i = 0; i < exponent && result <= INT_MAX; i++)
        result *= base;
    return result;
}

static void list_divisors(struct search *search)
{
    int count = 0;

    for (int divisor = 1; divisor <= search->product / divisor; divisor++) {
        if (search->product % divisor == 0)
            search->divisors[count++] = divisor;
    }
    for (int i = count - 1; i >= 0; i--) {
        if (search->product / search->divisors[i] != search->divisors[i])
            search->divisors[count++] = search->product / search->divisors[i];
    }
    search->divisor_count = count;
}

static bool wins_tie(const struct search *search)
{
    int i = search->factor_count - 1;

    while (i > 0 && search->trial[i] == search->best[i])
        i--;
    return search->trial[i] > search->best[i];
}

static void try_factors(struct search *search, int chosen, int rest)
{
    int left = search->factor_count - chosen;

    if (left == 0) {
        int spread = search->trial[0] - search->trial[chosen - 1];
        if (spread < search->best_spread || (spread == search->best_spread && wins_tie(search))) {
            search->best_spread = spread;
            memcpy(search->best, search->trial, sizeof search->best);
        }
        return;
    }
    for (int i = 0; i < search->divisor_count; i++) {
        int factor = search->divisors[i];
        if (factor > rest || (chosen > 0 && factor > search->trial[chosen - 1]))
            return;
        if (rest % factor != 0 || power(factor, left) < rest)
            continue;
        search->trial[chosen] = factor;

        long least_useful = (long)search->trial[0] - search->best_spread;
        if (least_useful > 1 && power(least_useful, left - 1) > rest / factor)
            return;
        try_factors(search, chosen + 1, rest / factor);
    }
}

/* The answer is kept, as every rank asks the same question. */
static const int *balanced_factors(int product, int count)
{
    static struct search search;

    if (search.product != product || search.factor_count != count) {
        search.product = product;
        search.factor_count = count;
        search.best_spread = INT_MAX;
        list_divisors(&search);
        try_factors(&search, 0, product);
    }
    return search.best;
}

int mpi_dims_create(struct rank *self, int nnodes, int ndims, int dims[])
{
    int rest = nnodes;
    int free_count = 0;

    if (nnodes <= 0)
        return FAIL(self, MPI_ERR_ARG, "nnodes is %d, which is not positive", nnodes);
    if (ndims < 0)
        return FAIL(self, MPI_ERR_DIMS, "ndims is negative (%d)", ndims);
    for (int i = 0; i < ndims; i++) {
        if (dims[i] < 0 || (dims[i] > 0 && rest % dims[i] != 0))
            return FAIL(self, MPI_ERR_DIMS, "dims[%d] is %d, which does not fit nnodes (%d)", i,
                        dims[i], nnodes);
        if (dims[i] > 0)
            rest /= dims[i];
        else if (free_count < MOST_FACTORS)
            free_count++;
    }
    if (free_count == 0 && rest > 1)
        return FAIL(self, MPI_ERR_DIMS, "the product of dims is %d, but nnodes is %d",
                    nnodes / rest, nnodes);
    if (free_count == 0)
        return MPI_SUCCESS;

    const int *factors = balanced_factors(rest, free_count);
    for (int i = 0, used = 0; i < ndims; i++) {
        if (dims[i] == 0)
            dims[i] = used < free_count ? factors[used++] : 1;
    }
    return MPI_SUCCESS;
}
