#include "compute/fitting/spread.h"

#include "base/averages.h"
#include "base/map.h"
#include "compute/pace/interrupts.h"

#include <math.h>
#include <stdbool.h>

enum {
    FEWEST_STEADY = 4
};

/* Steady samples: the second share of them lie within the first of their median. */
static const double STEADY_BAND = 0.05, LEAST_STEADY_SHARE = 2.0 / 3;

/* The latest would not do: an odd sample takes longer to audit, and so comes last in its round. */
void spread_add_factor(struct spread *spread, double factor)
{
    size_t slot = spread->count++;

    if (slot >= SPREAD_SIZE)
        slot = hash_word(slot) % spread->count;
    if (slot < SPREAD_SIZE) {
        spread->sum += factor - spread->factors[slot];
        spread->factors[slot] = factor;
    }
}

static void compare_with_round(struct spread *spread, const struct spread_round *round,
                               double seconds)
{
    double count = round->count;

    if (count < 2 || round->sum == 0)
        return;

    /* One factor that an interrupt has made would delay most steps. */
    if (round->steady > 0 && seconds > (1 + STEADY_BAND) * round->steady &&
        interrupt_may_explain(seconds - round->steady))
        seconds = round->steady;

    double deviation = seconds * count / round->sum - 1;
    /* Bessel's correction: samples lie nearer to their own mean than to the true one. */
    spread_add_factor(spread, fmax(0, 1 + deviation * sqrt(count / (count - 1))));
}

/* 0 unless it is steady. */
static double median_of_batch(const struct spread *spread)
{
    float sorted[SPREAD_BATCH];
    size_t near = 0;

    for (size_t i = 0; i < spread->batch_count; i++)
        sorted[i] = (float)spread->batch[i];

    double median = sort_for_median(sorted, spread->batch_count);
    for (size_t i = 0; i < spread->batch_count; i++)
        near += fabs(sorted[i] - median) <= STEADY_BAND * median;
    return (double)near >= LEAST_STEADY_SHARE * (double)spread->batch_count ? median : 0;
}

static void close_batch(struct spread *spread)
{
    if (spread->batch_count >= FEWEST_STEADY)
        spread->round.steady = median_of_batch(spread);
    for (size_t i = 0; i < spread->batch_count; i++)
        compare_with_round(spread, &spread->round, spread->batch[i]);
    spread->batch_count = 0;
}

void spread_add_sample(struct spread *spread, uint64_t round, size_t peers, double seconds)
{
    bool is_late = round != spread->round.number && round == spread->previous.number &&
                   spread->previous.count > 0;

    if (!is_late && round != spread->round.number) {
        close_batch(spread);
        spread->previous = spread->round;
        spread->round = (struct spread_round){.number = round};
    }

    struct spread_round *own = is_late ? &spread->previous : &spread->round;
    own->count++;
    own->sum += seconds;
    if (is_late) {
        compare_with_round(spread, own, seconds);
        return;
    }
    spread->batch[spread->batch_count++] = seconds;
    if (own->count >= fmin((double)peers, SPREAD_BATCH))
        close_batch(spread);
}

double spread_draw(const struct spread *spread, int rank, uint64_t call)
{
    size_t count = spread->count < SPREAD_SIZE ? spread->count : SPREAD_SIZE;

    /* A lone factor may be 0. */
    if (count == 0 || !(spread->sum > 0))
        return 1;

    uint64_t chance = hash_word(hash_word(hash_word((uint64_t)rank + 1) + call));
    return spread->factors[chance % count] * (double)count / spread->sum;
}
