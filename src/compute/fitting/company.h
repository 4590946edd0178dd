/*
 * A check runs alone among skipped calls, and finds more in the caches than a call of the full run
 * does. At an audit all ranks run in company, as they do there. This learns the difference.
 */
#ifndef ORRERY_COMPUTE_FITTING_COMPANY_H
#define ORRERY_COMPUTE_FITTING_COMPANY_H

enum {
    /* Audits are compared with so many checks before them, and as many after. */
    CHECKS_BESIDE = 2
};

/* Zero knows of no difference. */
struct company {
    double checks[2 * CHECKS_BESIDE]; /* the latest is last */
    double audit_count, audit_sum;    /* of the round that waits for the checks after it */
    int checks_since;
    double rounds, excess_sum;
    double excess; /* a share of a check's time */
};

void company_add_audit(struct company *company, double seconds);

/* `noise` is the standard deviation of one check, as a share of it. */
void company_add_check(struct company *company, double seconds, double noise);

/* From the cost that checks have found, to that of a full run. */
static inline double company_factor(const struct company *company)
{
    return 1 + company->excess;
}

#endif
