#include "compute/fitting/audit.h"

#include "base/map.h"

#include <math.h>

enum {
    SECOND_AUDIT = 64,
    AUDIT_GAP = 128,
    /* Even gaps would fall in step with a cost that has a period. */
    UNEVENNESS = 16,
};

/* A rank is alike within this share of the cost, and so many standard errors. */
static const double TOLERANCE = 0.05, STANDARD_ERRORS = 1.5;

static uint64_t audit_of_round(uint64_t round)
{
    return SECOND_AUDIT + round * AUDIT_GAP + hash_word(round) % UNEVENNESS;
}

void audit_close(struct audit *audit, uint64_t call)
{
    uint64_t round = call / AUDIT_GAP;

    while (audit_of_round(round) <= call)
        round++;
    *audit = (struct audit){.due_at = audit_of_round(round)};
}

/* Without the highest, as an interruption only ever adds time. */
double audit_ratio(const struct audit *audit)
{
    double sum = 0;
    double highest = 0;

    for (int i = 0; i < audit->count; i++) {
        sum += audit->ratios[i];
        highest = fmax(highest, audit->ratios[i]);
    }
    return audit->count > 1 ? (sum - highest) / (audit->count - 1) : sum;
}

static bool is_alike(double ratio, const struct jitter *jitter, int samples)
{
    double deviation = jitter->count > 0 ? jitter->sum / jitter->count : 0;

    return fabs(log(ratio)) <= TOLERANCE + STANDARD_ERRORS * deviation / sqrt(samples);
}

bool audit_agrees(const struct jitter *jitter, double ratio)
{
    return is_alike(ratio, jitter, LONGEST_AUDIT);
}

/* The first sample of an audit that goes on was an odd one, and so is left out. */
static void note_jitter(const struct audit *audit, struct jitter *jitter)
{
    if (audit->count < 3)
        return;

    double latest = audit->ratios[audit->count - 1];
    double before = audit->ratios[audit->count - 2];
    if (latest + before > 0) {
        jitter->sum += 2 * fabs(latest - before) / (latest + before);
        jitter->count++;
    }
}

enum verdict audit_add(struct audit *audit, struct jitter *jitter, double ratio)
{
    audit->ratios[audit->count++] = ratio;
    note_jitter(audit, jitter);
    if (is_alike(audit_ratio(audit), jitter, audit->count) || audit_agrees(jitter, ratio))
        return VERDICT_ALIKE;
    return audit->count == LONGEST_AUDIT ? VERDICT_APART : VERDICT_OPEN;
}
