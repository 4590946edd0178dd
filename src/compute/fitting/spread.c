#include "compute/fitting/spread.h"

#include "base/map.h"

#include <math.h>
#include <stdbool.h>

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

    double deviation = seconds * count / round->sum - 1;
    /* Bessel's correction: samples lie nearer to their own mean than to the true one. */
    spread_add_factor(spread, fmax(0, 1 + deviation * sqrt(count / (count - 1))));
}

static void close_batch(struct spread *spread)
{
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
