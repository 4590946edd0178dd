#include "base/averages.h"

#include <stdlib.h>

static int by_size(const void *a, const void *b)
{
    const float *left = a;
    const float *right = b;

    return (*left > *right) - (*left < *right);
}

float sort_for_median(float *values, size_t count)
{
    qsort(values, count, sizeof *values, by_size);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
