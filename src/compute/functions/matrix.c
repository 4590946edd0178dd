#include "compute/functions/matrix.h"

#include "base/map.h"
#include "compute/folding/fold.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* Reals. A stretch of up to half as many may start anywhere in the first half. */
    STOCK = 1 << 15
};

static struct {
    float floats[STOCK];
    double doubles[STOCK];
    uint64_t draws;
} stock;

/* From -0.5 to 0.5. */
static void fill_stock(void)
{
    for (uint64_t i = 0; i < STOCK; i++) {
        stock.doubles[i] = 0x1p-32 * (int32_t)(hash_word(hash_word(i)) >> 32);
        stock.floats[i] = (float)stock.doubles[i];
    }
}

/* To copy them is quicker than to make them. */
static void put_random_reals(char *to, size_t count, size_t size)
{
    const char *from = size == sizeof(float) ? (char *)stock.floats : (char *)stock.doubles;

    if (stock.draws == 0)
        fill_stock();
    for (size_t done = 0; done < count; done += STOCK / 2) {
        size_t first = (hash_word(hash_word(++stock.draws)) >> 32) % (STOCK / 2);

        memcpy(to + done * size, from + first * size, MIN(count - done, STOCK / 2) * size);
    }
}

void matrix_renew_if_folded(const struct matrix *matrix)
{
    size_t size = matrix->real_size;

    if (!folds_exist || matrix->columns == 0 ||
        !fold_covers(matrix->start, ((matrix->columns - 1) * matrix->stride + matrix->rows) * size))
        return;
    for (size_t column = 0; column < matrix->columns; column++)
        put_random_reals((char *)matrix->start + column * matrix->stride * size, matrix->rows,
                         size);
}
