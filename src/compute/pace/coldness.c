#include "compute/pace/coldness.h"

#include "base/map.h"

#include <math.h>

enum {
    /* The table forgets rather than grow. */
    PLACES = 1 << 10,
    KINDS_AT_A_PLACE = 4
};

/* Lengths within the first factor are of one kind. Within the second, they are taken to be. */
static const double ALIKE = 1.6, AKIN = 3;

struct kind {
    float cold; /* seconds; 0 if there is none */
    float ratio;
};

static struct entry {
    uint64_t place;
    struct kind kinds[KINDS_AT_A_PLACE];
    unsigned count; /* of all that it has had */
} entries[PLACES];

bool coldness_is_known;

static struct entry *entry_for(uint64_t place)
{
    return &entries[hash_word(place) % PLACES];
}

static double factor_between(const struct kind *kind, double seconds)
{
    return kind->cold > 0 ? fmax(seconds / kind->cold, kind->cold / seconds) : INFINITY;
}

static struct kind *nearest_kind(struct entry *entry, double seconds)
{
    struct kind *nearest = entry->kinds;

    for (struct kind *each = nearest + 1; each < entry->kinds + KINDS_AT_A_PLACE; each++)
        if (factor_between(each, seconds) < factor_between(nearest, seconds))
            nearest = each;
    return nearest;
}

double coldness_correct(uint64_t place, double seconds)
{
    struct entry *entry = entry_for(place);

    if (entry->place != place || entry->count == 0)
        return seconds;

    const struct kind *kind = nearest_kind(entry, seconds);
    /* A far longer one has been interrupted, or does other work as well. */
    double known = fmin(seconds, AKIN * kind->cold);

    /* A shorter one may be less cold, rather than have less to do. */
    return fmin(seconds, seconds - known + fmax(known, kind->cold) / kind->ratio);
}

double coldness_at_most(uint64_t place)
{
    const struct entry *entry = entry_for(place);
    double most = 1;

    for (int i = 0; i < KINDS_AT_A_PLACE && entry->place == place; i++)
        most = fmax(most, entry->kinds[i].ratio);
    return most;
}

void coldness_learn(uint64_t place, double cold, double warm)
{
    struct entry *entry = entry_for(place);
    double ratio = fmax(1, cold / warm);

    if (entry->place != place)
        *entry = (struct entry){.place = place};

    struct kind *kind = nearest_kind(entry, cold);
    if (factor_between(kind, cold) < ALIKE)
        ratio = sqrt(ratio * kind->ratio);
    else
        kind = &entry->kinds[entry->count++ % KINDS_AT_A_PLACE];
    *kind = (struct kind){(float)cold, (float)ratio};
    coldness_is_known |= ratio > 1;
}
