#include "compute/warming/spot_checks.h"

#include "base/map.h"

#include <math.h>

enum {
    /* The table forgets rather than grow. */
    PLACES = 1 << 10,
    CHECKS_TO_PASS = 2,
    MOST_FAILED_CHECKS = 4
};

static const double ALIKE = 1.1;

static struct checked_place {
    uint64_t place;
    float warm; /* the seconds of the latest that was fetched */
    /* Some are due if the one before was alike. Workers begin many bursts before one ends. */
    uint8_t due, passed, failed;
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

bool spot_checks_show_no_gain(uint64_t place)
{
    return entry_for(place)->passed >= CHECKS_TO_PASS;
}

void spot_checks_note_warm(uint64_t place, double seconds)
{
    struct checked_place *entry = entry_for(place);

    entry->due = are_alike(seconds, entry->warm) ? CHECKS_TO_PASS : 0;
    entry->warm = (float)seconds;
}

bool spot_check_begin(uint64_t place)
{
    struct checked_place *entry = entry_for(place);

    if (entry->due == 0 || entry->failed >= MOST_FAILED_CHECKS)
        return false;
    entry->due--;
    return true;
}

double spot_check_conclude(uint64_t place, double seconds)
{
    struct checked_place *entry = entry_for(place);

    if (entry->warm == 0)
        return 0;
    if (are_alike(seconds, entry->warm)) {
        entry->passed++;
        return 0;
    }
    entry->failed++;
    return fmax(0, seconds - entry->warm);
}
