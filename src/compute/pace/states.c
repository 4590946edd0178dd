#include "compute/pace/states.h"

#include <math.h>

enum {
    BINS = 256,
    BINS_PER_UNIT = 64,
    READINGS_PER_SURVEY = 8
};

/* A free core's strain is the lowest but for this share of the time, which leaves out glitches. */
static const double GLITCHES = 0.04;

/* It varies by a tenth. A neighbour adds a quarter or more, even while it waits for memory. */
static const double WIDEST_IF_FREE = 1.17;

static double seconds_in_bin[BINS];
static double total_seconds, surveyed_seconds;
static double highest_if_free = INFINITY;

static void survey(void)
{
    double below = 0;
    int bins = 0;

    while (below <= GLITCHES * total_seconds)
        below += seconds_in_bin[bins++];
    highest_if_free = WIDEST_IF_FREE * bins / BINS_PER_UNIT;
    surveyed_seconds = total_seconds;
}

void core_states_note(struct stint stint)
{
    double weight = fmin(stint.seconds, READING_LIFE);

    if (stint.last == STRAIN_OF_SMALL_CORE)
        return;
    seconds_in_bin[(int)fminf(stint.last * BINS_PER_UNIT, BINS - 1)] += weight;
    total_seconds += weight;
    if (total_seconds - surveyed_seconds >= READINGS_PER_SURVEY * READING_LIFE)
        survey();
}

enum core_state core_state_of(float strain)
{
    if (strain == STRAIN_OF_SMALL_CORE)
        return CORE_SMALL;
    return strain > highest_if_free ? CORE_SHARED : CORE_FREE;
}
