#include "compute/warming/spot_checks.h"

#include "base/map.h"

#include <math.h>

enum {
    /* The table forgets rather than grow. */
    PLACES = 1 << 10,
    MOST_CHECKS = 5,
    ALIKE_TO_PROVE = 2,
    GAINS_TO_PROVE = 3
};

static const double ALIKE = 1.1, CLEAR_GAIN = 1.25;

struct outcomes {
    uint8_t count, alike, gains;
    float least_gain; /* seconds */
};

static struct checked_place {
    uint64_t place;
    float warm; /* the seconds of the latest that was fetched */
    /* Some are due if the one before was alike. Workers begin many bursts before one ends. */
    int due;
    struct outcomes first, later;
} table[PLACES];

static struct checked_place *entry_for(uint64_t place)
{
    struct checked_place *entry = &table[hash_word(place) % PLACES];

    if (entry->place != place)
        *entry = (struct checked_place){.place = place};
    return entry;
}

static bool are_alike(double one, double other)
{
    return fmax(one, other) < ALIKE * fmin(one, other);
}

static double gain_in(const struct outcomes *outcomes)
{
    return outcomes->gains >= GAINS_TO_PROVE ? outcomes->least_gain : 0;
}

double spot_checks_gain(uint64_t place)
{
    const struct checked_place *entry = entry_for(place);

    if (gain_in(&entry->later) > 0)
        return gain_in(&entry->later);
    return entry->later.count < MOST_CHECKS && !spot_checks_show_no_gain(place)
               ? gain_in(&entry->first)
               : 0;
}

bool spot_checks_show_no_gain(uint64_t place)
{
    const struct outcomes *later = &entry_for(place)->later;

    return later->alike >= ALIKE_TO_PROVE && gain_in(later) == 0;
}

void spot_checks_note_warm(uint64_t place, double seconds)
{
    struct checked_place *entry = entry_for(place);

    entry->due = are_alike(seconds, entry->warm) ? ALIKE_TO_PROVE : 0;
    entry->warm = (float)seconds;
}

bool spot_check_begin(uint64_t place, bool may_be_first)
{
    struct checked_place *entry = entry_for(place);
    struct outcomes *outcomes = may_be_first ? &entry->first : &entry->later;

    if (entry->due == 0 || outcomes->count == MOST_CHECKS || gain_in(outcomes) > 0)
        return false;
    entry->due--;
    outcomes->count++;
    return true;
}

double spot_check_conclude(uint64_t place, double seconds, bool may_be_first)
{
    struct checked_place *entry = entry_for(place);
    struct outcomes *outcomes = may_be_first ? &entry->first : &entry->later;
    float excess = fmaxf(0, (float)seconds - entry->warm);

    if (entry->warm == 0)
        return 0;
    if (are_alike(seconds, entry->warm)) {
        outcomes->alike++;
        return 0;
    }
    if (seconds > CLEAR_GAIN * entry->warm)
        outcomes->least_gain = outcomes->gains++ > 0 ? fminf(outcomes->least_gain, excess) : excess;
    return excess;
}
