#include "observe/functions/burst_samples.h"

#include "base/memory.h"

enum {
    KEPT_SAMPLES = 14
};

/* For each rank. Whenever they are too many, every other one is dropped. */
static struct samples {
    uint32_t seen, halvings;
    uintptr_t addresses[KEPT_SAMPLES];
} * samples_of_rank;
static size_t rank_count;

void burst_samples_start(void)
{
    rank_count = process_count();
    samples_of_rank = reserve_zeroed(rank_count, sizeof *samples_of_rank);
}

void burst_samples_add(size_t rank, uintptr_t address)
{
    if (rank >= rank_count)
        return;

    struct samples *samples = &samples_of_rank[rank];
    if (samples->seen >> samples->halvings == KEPT_SAMPLES) {
        for (size_t i = 0; i < KEPT_SAMPLES / 2; i++)
            samples->addresses[i] = samples->addresses[2 * i];
        samples->halvings++;
    }
    samples->addresses[samples->seen++ >> samples->halvings] = address;
}

bool burst_samples_take(size_t rank, struct burst_sample *sample)
{
    if (rank >= rank_count || samples_of_rank[rank].seen == 0)
        return false;

    struct samples *samples = &samples_of_rank[rank];
    uint32_t last = (samples->seen - 1) >> samples->halvings;
    sample->address = samples->addresses[last];
    sample->count = (size_t)1 << samples->halvings;
    samples->seen = last << samples->halvings;
    if (last == 0)
        samples->halvings = 0;
    return true;
}
