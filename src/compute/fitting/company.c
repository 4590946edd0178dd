#include "compute/fitting/company.h"

#include <math.h>
#include <string.h>

static const double FEWEST_AUDITS = 4;
/* Shares of the cost. Beyond the second, it is the cost itself that has changed. */
static const double USUAL_EXCESS = 0.05, LARGEST_EXCESS = 0.2;

void company_add_audit(struct company *company, double seconds)
{
    if (company->audit_count++ == 0)
        company->checks_since = 0;
    company->audit_sum += seconds;
}

static double mean_of(const double *checks)
{
    double sum = 0;

    for (int i = 0; i < CHECKS_BESIDE; i++)
        sum += checks[i];
    return sum / CHECKS_BESIDE;
}

static void close_round(struct company *company, double noise)
{
    double before = mean_of(company->checks);
    double after = mean_of(company->checks + CHECKS_BESIDE);
    double alone = (before + after) / 2;
    double together = company->audit_sum / company->audit_count;

    if (!(fmax(fabs(after - before), fabs(together - alone)) < LARGEST_EXCESS * alone))
        return;
    company->rounds++;
    company->excess_sum += together / alone - 1;

    /* Having none counts as so many rounds, which keeps noisy checks from making one up. */
    double doubt = pow(noise / USUAL_EXCESS, 2) / (2 * CHECKS_BESIDE);
    company->excess = company->excess_sum / (company->rounds + doubt);
}

void company_add_check(struct company *company, double seconds, double noise)
{
    const size_t last = 2 * CHECKS_BESIDE - 1;

    memmove(company->checks, company->checks + 1, last * sizeof *company->checks);
    company->checks[last] = seconds;
    if (company->audit_count == 0 || ++company->checks_since < CHECKS_BESIDE)
        return;
    if (company->audit_count >= FEWEST_AUDITS)
        close_round(company, noise);
    company->audit_count = company->audit_sum = 0;
}
