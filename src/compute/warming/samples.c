#include "compute/warming/samples.h"

#include "base/map.h"

#include <math.h>

enum {
    /* The table forgets rather than grow. */
    PLACES = 1 << 8,
    TESTS_TO_PASS = 2,
    MOST_FAILED_TESTS = 4
};

static const double ALIKE = 1.1;

static struct sampled_place {
    uint64_t place;
    double warm; /* the seconds of the latest sample that was fetched */
    double longest_fetch;
    bool is_fetched; /* the present sample */
    bool is_steady;  /* the last two were alike, so a cold one can be held against them */
    int passed, failed;
} table[PLACES];

static struct sampled_place *entry_for(uint64_t place)
{
    struct sampled_place *entry = &table[hash_word(place) % PLACES];

    if (entry->place != place)
        *entry = (struct sampled_place){.place = place};
    return entry;
}

static bool are_alike(double one, double other)
{
    return fmax(one, other) < ALIKE * fmin(one, other);
}

bool samples_want_fetch(uint64_t place)
{
    const struct sampled_place *entry = entry_for(place);

    return !entry->is_steady && entry->passed < TESTS_TO_PASS;
}

void samples_note_fetch(uint64_t place, double seconds)
{
    struct sampled_place *entry = entry_for(place);

    entry->longest_fetch = fmax(entry->longest_fetch, seconds);
    entry->is_fetched = true;
}

double samples_conclude(uint64_t place, double seconds)
{
    struct sampled_place *entry = entry_for(place);

    if (entry->is_fetched) {
        entry->is_steady = entry->failed < MOST_FAILED_TESTS && are_alike(seconds, entry->warm);
        entry->is_fetched = false;
        entry->warm = seconds;
        return seconds;
    }
    if (!entry->is_steady)
        return seconds;
    entry->is_steady = false;
    if (are_alike(seconds, entry->warm)) {
        entry->passed++;
        return seconds;
    }
    entry->failed++;
    /* Cold caches cannot have cost it more than a fetch takes. */
    return seconds - fmax(0, fmin(seconds - entry->warm, entry->longest_fetch));
}
