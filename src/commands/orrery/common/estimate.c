#include "commands/orrery/common/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double critical_t(double degrees_of_freedom)
{
    return gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, degrees_of_freedom);
}

struct estimate estimate_mean(const double *values, size_t count)
{
    struct estimate estimate = {count, gsl_stats_mean(values, 1, count), NAN, NAN};

    if (count > 1) {
        estimate.deviation = gsl_stats_sd_m(values, 1, count, estimate.mean);
        estimate.margin = critical_t((double)count - 1) * estimate.deviation / sqrt((double)count);
    }
    return estimate;
}

static double variance_of_mean(const struct estimate *estimate)
{
    return estimate->deviation * estimate->deviation / (double)estimate->count;
}

/* The ratios r for which a - r·b is within chance of 0: the roots of a quadratic. */
static void bound_ratio(struct comparison *comparison, const struct estimate *a,
                        const struct estimate *b)
{
    double t_squared = pow(critical_t(comparison->degrees_of_freedom), 2);
    double a_term = a->mean * a->mean - t_squared * variance_of_mean(a);
    double b_term = b->mean * b->mean - t_squared * variance_of_mean(b);
    double product = a->mean * b->mean;
    double sum = product + sqrt(fmax(0, product * product - a_term * b_term));

    comparison->ratio_low = a_term > 0 ? a_term / sum : 0;
    comparison->ratio_high = b_term > 0 ? sum / b_term : INFINITY;
}

struct comparison estimate_compare(const struct estimate *a, const struct estimate *b)
{
    struct comparison comparison = {.ratio = a->mean == b->mean ? 1 : a->mean / b->mean};
    double variance = variance_of_mean(a) + variance_of_mean(b);

    if (variance > 0) {
        double a_share = variance_of_mean(a) / variance;
        double b_share = variance_of_mean(b) / variance;
        comparison.t = (a->mean - b->mean) / sqrt(variance);
        comparison.degrees_of_freedom = 1 / (a_share * a_share / ((double)a->count - 1) +
                                             b_share * b_share / ((double)b->count - 1));
        comparison.p = 2 * gsl_cdf_tdist_Q(fabs(comparison.t), comparison.degrees_of_freedom);
        bound_ratio(&comparison, a, b);
    } else {
        /* Simulations that measure nothing repeat exactly. */
        comparison.t = a->mean == b->mean ? 0 : copysign(INFINITY, a->mean - b->mean);
        comparison.degrees_of_freedom = (double)(a->count + b->count - 2);
        comparison.p = a->mean == b->mean ? 1 : 0;
        comparison.ratio_low = comparison.ratio;
        comparison.ratio_high = comparison.ratio;
    }
    comparison.is_significant = comparison.p < SIGNIFICANCE;
    return comparison;
}
