#include "compute/warming/visits.h"

#include "base/averages.h"
#include "base/map.h"

#include <math.h>

enum {
    PLACES = 1 << 10,
    REMEMBERED_BURSTS = 64 /* of each rank */
};

/* The seconds of computation that `usual_seconds` looks back on. */
static const double USUAL_MEMORY = 2e-3;

static struct visits table[PLACES];
static double usual_seconds;
static double longest_repeated; /* the seconds of such a place, which fade */

static struct visits *slot_of(uint64_t place)
{
    return &table[hash_word(place) % PLACES];
}

struct visits *visits_at(uint64_t place)
{
    struct visits *seen = slot_of(place);

    return seen->place == place && seen->count > 0 ? seen : NULL;
}

const struct visits *visits_note(uint64_t place, double seconds)
{
    const double weight_of_latest = 0.125;
    struct visits *seen = slot_of(place);

    if (!visits_at(place))
        *seen = (struct visits){.place = place, .seconds = seconds};
    seen->latest[seen->count++ % 2] = (float)seconds;
    seen->seconds = mean_towards(seen->seconds, seconds, weight_of_latest);
    usual_seconds += (seconds - usual_seconds) * fmin(1, seconds / USUAL_MEMORY);
    longest_repeated =
        mean_towards(longest_repeated, 0, 1 / (double)(REMEMBERED_BURSTS * process_count()));
    if (visits_exceed(seen, 1))
        longest_repeated = fmax(longest_repeated, seen->seconds);
    return seen;
}

struct visits *visits_for(const struct process *self)
{
    if (!self->open_samples)
        return visits_at(self->pace.calls);

    /* The short burst before a sample may have the same place. */
    uint64_t place = ~self->pace.calls;
    if (slot_of(place)->place != place)
        *slot_of(place) = (struct visits){.place = place};
    return slot_of(place);
}

bool visits_matter(const struct visits *self)
{
    return self->seconds >= usual_seconds / 2;
}

bool visits_are_minor(const struct visits *self)
{
    const double least_share = 1.0 / 16;

    return self->seconds < least_share * longest_repeated;
}
