#include "compute/pace/ratios.h"

#include "base/averages.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Once as many are kept as can be, one more hardly moves the median. */
    ADDITIONS_PER_SORT = 8
};

/* A median with this standard error is better than nothing, even if it may be chance. */
static const double HARMLESS_ERROR = 0.02;

/* Ratios that follow each other have a term in common, and so are not independent. */
static const double SURENESS = 1.25;

/* The sign test says between which two ratios the true median lies. */
static void estimate(struct ratios *ratios)
{
    float sorted[KEPT_RATIOS];
    size_t count = MIN(ratios->count, KEPT_RATIOS);
    double most_below = (double)count / 2 - SURENESS * sqrt((double)count);

    if (most_below <= 0)
        return;
    memcpy(sorted, ratios->latest, count * sizeof *sorted);
    ratios->median = sort_for_median(sorted, count);

    float high = sorted[count - 1 - (size_t)most_below];
    ratios->low = sorted[(size_t)most_below];
    ratios->error = (high - ratios->low) / (high + ratios->low) / 2;
}

void ratios_add(struct ratios *ratios, double ratio)
{
    if (!ratios->latest)
        ratios->latest = allocate(KEPT_RATIOS, sizeof *ratios->latest);
    ratios->latest[ratios->count++ % KEPT_RATIOS] = (float)ratio;
    if (ratios->count <= KEPT_RATIOS || ratios->count % ADDITIONS_PER_SORT == 0)
        estimate(ratios);
}

void ratios_clear(struct ratios *ratios)
{
    free(ratios->latest);
    *ratios = (struct ratios){0};
}

bool ratios_are_telling(const struct ratios *ratios, double largest_error)
{
    if (ratios->median == 0)
        return false;
    return ratios->error < HARMLESS_ERROR || (ratios->low > 1 && ratios->error < largest_error);
}
