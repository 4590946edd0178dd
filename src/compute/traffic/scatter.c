#include "compute/traffic/scatter.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* So many tell scattered accesses from a stride or a few planes, and give the array's size. */
    LEAPS = 7,
    MOST_STALE_LEAPS = 2
};

/* A counter that claims more has been used for something else. */
static const double MOST_TURNS_A_SECOND = 2e9;

/* Where an operand has been. */
struct track {
    uintptr_t addresses[1 + LEAPS];
    int count;
    int stale; /* leaps that were like the last, or to where it had been */
};

static bool is_fresh(const struct track *track, uintptr_t address)
{
    const uintptr_t *latest = &track->addresses[track->count - 1];

    for (int i = 0; i < track->count; i++)
        if (are_neighbours(address, track->addresses[i]))
            return false;
    return track->count < 2 || address - latest[0] != latest[0] - latest[-1];
}

static void extend(struct track *track, const struct operand *next)
{
    track->stale += !next || !is_fresh(track, next->address);
    if (next)
        track->addresses[track->count++] = next->address;
}

static void describe(struct operand *operand, const struct track *track, double cache_bytes)
{
    uintptr_t lowest = UINTPTR_MAX;
    uintptr_t highest = 0;

    for (int i = 0; i < track->count; i++) {
        lowest = MIN(lowest, track->addresses[i]);
        highest = MAX(highest, track->addresses[i]);
    }

    /* Random points cut an array into gaps that are equal on average. */
    double bytes = (double)(highest - lowest) * (track->count + 1) / (track->count - 1);
    if (bytes <= cache_bytes)
        return;
    operand->array_bytes = (float)bytes;
    operand->misses = (float)((1 - cache_bytes / bytes) * (LEAPS - track->stale) / LEAPS);
}

static void keep_steady_counters(struct loop_counters *counters, const struct emulator *emulator,
                                 int turns)
{
    for (int slot = 0; slot < NGREG; slot++) {
        struct value value = emulator->registers[slot];
        uintptr_t change = value.bits - counters->values[slot];

        if (turns == 1)
            counters->steps[slot] = (intptr_t)change;
        if (!value.is_known || change != (uintptr_t)counters->steps[slot] * (uintptr_t)turns)
            counters->steps[slot] = 0;
    }
}

struct operands scatter_find(const ucontext_t *context, double cache_bytes,
                             struct loop_counters *counters)
{
    struct emulator emulator = emulator_at(context);
    struct operands found = operands_of_turn(&emulator);
    struct track tracks[MOST_OPERANDS];
    bool is_any_leaping = found.loop != 0;

    for (int slot = 0; slot < NGREG; slot++)
        counters->values[slot] = (uintptr_t)context->uc_mcontext.gregs[slot];
    keep_steady_counters(counters, &emulator, 1);
    for (int i = 0; i < found.count; i++)
        tracks[i] = (struct track){.addresses = {found.items[i].address}, .count = 1};
    for (int leap = 0; leap < LEAPS && is_any_leaping; leap++) {
        const struct operands turn = operands_of_turn(&emulator);

        keep_steady_counters(counters, &emulator, 2 + leap);
        is_any_leaping = false;
        for (int i = 0; i < found.count; i++) {
            extend(&tracks[i], operands_find(&turn, found.items[i].instruction));
            is_any_leaping |= tracks[i].stale <= MOST_STALE_LEAPS;
        }
    }
    for (int i = 0; i < found.count && is_any_leaping; i++)
        if (tracks[i].stale <= MOST_STALE_LEAPS)
            describe(&found.items[i], &tracks[i], cache_bytes);
    return found;
}

/* A pointer may also have skipped ahead between two rows, so the lowest count is believed. */
double scatter_count_turns(const struct loop_counters *counters, const ucontext_t *context,
                           double seconds)
{
    double fewest = INFINITY;

    for (int slot = 0; slot < NGREG; slot++) {
        if (counters->steps[slot] == 0)
            continue;

        uintptr_t change = (uintptr_t)context->uc_mcontext.gregs[slot] - counters->values[slot];
        double turns = (double)(intptr_t)change / (double)counters->steps[slot];
        if (turns > 0)
            fewest = fmin(fewest, turns);
    }
    return fewest <= seconds * MOST_TURNS_A_SECOND ? fewest : 0;
}
