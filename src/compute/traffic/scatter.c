#include "compute/traffic/scatter.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* Three leaps tell scattered accesses from a stride, and from the end of a row. */
    LEAPS = 3
};

/* A counter that claims more has been used for something else. */
static const double MOST_TURNS_A_SECOND = 2e9;

/* Where an operand has been. */
struct track {
    uintptr_t latest, leap, lowest, highest;
};

static bool leaps_again(struct track *track, const struct operand *operand,
                        const struct operands *turn)
{
    const struct operand *next = operands_find(turn, operand->instruction);

    if (!next || are_neighbours(next->address, track->latest) ||
        next->address - track->latest == track->leap)
        return false;
    *track = (struct track){next->address, next->address - track->latest,
                            MIN(track->lowest, next->address), MAX(track->highest, next->address)};
    return true;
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

struct operands scatter_find(const ucontext_t *context, double least_spread,
                             struct loop_counters *counters)
{
    struct emulator emulator = emulator_at(context);
    struct operands found = operands_of_turn(&emulator);
    struct track tracks[MOST_OPERANDS];
    bool is_any_leaping = found.loop != 0;

    for (int slot = 0; slot < NGREG; slot++)
        counters->values[slot] = (uintptr_t)context->uc_mcontext.gregs[slot];
    keep_steady_counters(counters, &emulator, 1);
    for (int i = 0; i < found.count; i++) {
        uintptr_t address = found.items[i].address;

        tracks[i] = (struct track){address, 0, address, address};
        found.items[i].is_scattered = is_any_leaping;
    }
    for (int leap = 0; leap < LEAPS && is_any_leaping; leap++) {
        const struct operands turn = operands_of_turn(&emulator);

        keep_steady_counters(counters, &emulator, 2 + leap);
        is_any_leaping = false;
        for (int i = 0; i < found.count; i++) {
            struct operand *operand = &found.items[i];

            operand->is_scattered &= leaps_again(&tracks[i], operand, &turn);
            is_any_leaping |= operand->is_scattered;
        }
    }
    for (int i = 0; i < found.count; i++)
        found.items[i].is_scattered &=
            (double)(tracks[i].highest - tracks[i].lowest) >= least_spread;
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
