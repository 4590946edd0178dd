#include "compute/warming/allowance.h"

#include "compute/warming/holdings.h"

#include <math.h>

/* In bytes: some 10 ms, and 2% of the computation. */
static const double FIRST_CREDIT = 200e6, CREDIT_A_SECOND = 400e6;

/* A place whose bursts win back this share of a fetch needs no credit. */
static const double LEAST_REPAID = 1.0 / 8;

static double credit = FIRST_CREDIT;

void allowance_earn(double seconds_computed)
{
    credit += CREDIT_A_SECOND * seconds_computed;
}

/* A large debt would keep a later phase from being tried. */
void allowance_spend(size_t bytes)
{
    credit = fmax(credit - (double)bytes, -FIRST_CREDIT);
}

bool allowance_covers(size_t bytes, double gain)
{
    return credit > 0 || gain * holdings_fetch_rate() > LEAST_REPAID * (double)bytes;
}
