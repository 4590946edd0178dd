#include "workers/habits.h"

#include "base/averages.h"
#include "base/map.h"
#include "base/memory.h"

#include <sys/param.h>

enum {
    /* Both tables forget rather than grow, as a recursion makes ever more places. */
    PLACES = 1 << 13,
    PLACES_TRIED = 8,
    ROUTINES_TRIED = 4,
    LEAST_TURN = 12,
    LASTING_VISITS_PER_RANK = 16,
    ROUTINES_PER_RANK = 1 << 10,
    MOST_ROUTINES = 1 << 22,
};

static const float MOST_TRUST = 0.5F, TRUST_GROWTH = 1.02F, LEAST_TRUST = 1e-3F;
static const float NEWS_IN_MEAN = 0.125F, PEAK_FADING = 0.98F;

/* A landmark's bursts are so many times as long as the least that is long. */
static const float LANDMARK_LENGTH = 2;

/* Or this share of them is, as after the last of many waits in a row. Fewer may be interruptions.
 */
static const float LEAST_LONG_SHARE = 1.0F / 256, FEWEST_LONG = 4;

/* Times the length that was foreseen. */
static const float LEAST_SURPRISE = 4;

static struct place *places;
static struct routine *routines;
static size_t routine_count;
static float long_burst;
static unsigned lasting_visits;

void habits_start(size_t rank_count, double least_long)
{
    places = reserve_zeroed(PLACES, sizeof *places);
    routine_count = MIN(rank_count * ROUTINES_PER_RANK, MOST_ROUTINES);
    routines = reserve_hash_table(routine_count, sizeof *routines);
    long_burst = (float)least_long;
    lasting_visits = (unsigned)MIN(rank_count * LASTING_VISITS_PER_RANK, MOST_ROUTINES);
}

static struct place *place_of(uint64_t key)
{
    struct place *place = NULL;

    for (size_t i = 0; i < PLACES_TRIED; i++) {
        place = &places[(key + i) % PLACES];
        if (place->key == key)
            return place;
        if (!place->key)
            break;
    }
    ratios_clear(&place->slowdown.ratios);
    *place = (struct place){.key = key, .trust = MOST_TRUST};
    return place;
}

static uint64_t routine_key(const struct place *place, int rank, const struct trail *trail)
{
    uint64_t moment = hash_word(hash_word(trail->landmarks + trail->calls_since) ^ trail->recent);

    return hash_word(hash_word(place->key + (uint64_t)rank) ^ moment);
}

static struct routine *set_of(uint64_t key)
{
    return &routines[(key >> 32) % (routine_count - ROUTINES_TRIED)];
}

/* A new one takes the place of one that never came back, if it can. */
static struct routine *routine_at(uint64_t key)
{
    static unsigned turn;
    struct routine *set = set_of(key);
    struct routine *victim = &set[turn++ % ROUTINES_TRIED];

    touch_as_writer(set);
    for (struct routine *each = set; each < set + ROUTINES_TRIED; each++) {
        if (each->tag == (uint32_t)key)
            return each;
        if (victim->tag && (!each->tag || (each->earlier == 0 && victim->earlier > 0)))
            victim = each;
    }
    *victim = (struct routine){.tag = (uint32_t)key};
    return victim;
}

static void follow_routine(struct forecast *forecast, uint64_t key)
{
    const struct routine *routine = forecast->routine = routine_at(key);

    forecast->tag = routine->tag;
    if (routine->latest == 0)
        return;

    float usual = routine->earlier > 0 ? MIN(routine->latest, routine->earlier) : routine->latest;
    forecast->expected = MAX(routine->latest, routine->earlier);
    forecast->promise = MAX(forecast->promise, forecast->place->trust * usual);
}

bool place_has_long_bursts(const struct place *place)
{
    return place->is_landmark || place->peak >= long_burst;
}

/* A few ranks stand for all, which go through the turns of their loops together. */
bool place_note_visitor(struct place *place, int rank)
{
    uint64_t bit = rank < 64 ? UINT64_C(1) << rank : 0;

    place->has_had_return |= (place->first_visitors & bit) != 0;
    place->first_visitors |= bit;
    return place->has_had_return;
}

void habits_foresee(struct forecast *forecast, uint64_t place_key, int rank,
                    const struct trail *trail)
{
    struct place *place = place_of(place_key);

    *forecast = (struct forecast){
        .place = place, .expected = place->mean, .promise = MOST_TRUST * place->shortest};
    if (place_has_long_bursts(place) || !place->is_known)
        follow_routine(forecast, routine_key(place, rank, trail));
    if (place->surprise.after == (uint32_t)trail->recent)
        forecast->expected = MAX(forecast->expected, place->surprise.seconds);
}

void habits_prefetch(int rank, const struct trail *trail)
{
    if (trail->latest && trail->latest->is_landmark)
        prefetch_lines(set_of(routine_key(trail->latest, rank, trail)), 2);
}

static void learn_routine(struct place *place, struct routine *routine, float seconds,
                          enum company company)
{
    if (routine->latest >= long_burst && routine->latest > 0) {
        float share = seconds / routine->latest;

        place->trust = MAX(LEAST_TRUST, MIN(place->trust * TRUST_GROWTH, MOST_TRUST));
        if (share < place->trust)
            place->trust = MOST_TRUST * share;
    }
    if (place_is_told_by(place, (routine->latest + seconds) / 2)) {
        if (company == COMPANY_OTHERS && routine->company == COMPANY_NONE)
            slowdown_note_pair(&place->slowdown, seconds, routine->latest);
        if (company == COMPANY_NONE && routine->company == COMPANY_OTHERS)
            slowdown_note_pair(&place->slowdown, routine->latest, seconds);
    }
    routine->earlier = routine->latest;
    routine->latest = seconds;
    routine->company = company;
}

/*
 * Calls in a row at one place are told apart by their number, as when a timer is read around each
 * phase. That must stop growing in a loop that makes no other call.
 */
static bool starts_turn(const struct trail *trail, const struct place *place, float seconds)
{
    bool are_all_long = place->shortest >= place->lasting_mean / 4;

    return place != trail->latest || are_all_long ||
           (trail->calls_since >= LEAST_TURN && seconds >= place->lasting_mean / 2);
}

static void move_on(struct trail *trail, const struct place *place, float seconds)
{
    uint16_t mark = (uint16_t)(place->key >> 48);

    trail->calls_since++;
    trail->recent = (trail->recent << 8) + place->key;
    if (place->is_landmark && starts_turn(trail, place, seconds)) {
        if ((uint16_t)trail->landmarks != mark)
            trail->landmarks = trail->landmarks << 16 | mark;
        trail->calls_since = 0;
    }
    trail->latest = place;
}

/* What one rank has done unforeseen, the others are likely to do next. */
static void note_surprise(const struct forecast *forecast, const struct trail *trail, float seconds)
{
    struct surprise *surprise = &forecast->place->surprise;

    if (seconds > LEAST_SURPRISE * MAX(forecast->expected, long_burst))
        *surprise = (struct surprise){(uint32_t)trail->recent, seconds};
    else if (surprise->after == (uint32_t)trail->recent &&
             seconds < surprise->seconds / LEAST_SURPRISE)
        surprise->seconds = 0;
}

static bool stands_out(const struct place *place)
{
    return place->lasting_mean >= LANDMARK_LENGTH * long_burst ||
           place->long_share >= MAX(LEAST_LONG_SHARE, FEWEST_LONG / (float)place->visits);
}

void habits_learn(const struct forecast *forecast, struct trail *trail, double exact_seconds,
                  enum company company)
{
    const float nanosecond = 1e-9F;
    struct place *place = forecast->place;
    float seconds = MAX((float)exact_seconds, nanosecond);
    bool is_long = seconds >= LANDMARK_LENGTH * long_burst;

    if (!place->is_known)
        place->mean = place->shortest = seconds;
    place->is_known = true;
    place->mean += NEWS_IN_MEAN * (seconds - place->mean);
    place->peak = MAX(seconds, place->peak * PEAK_FADING);
    place->shortest = MIN(seconds, place->shortest * (1 + 1 / (float)lasting_visits));
    place->visits += place->visits < lasting_visits;
    place->lasting_mean += (seconds - place->lasting_mean) / (float)place->visits;
    place->long_share = (float)mean_towards(place->long_share, is_long, 1.0 / place->visits);
    if (routine_of(forecast))
        learn_routine(place, forecast->routine, seconds, company);
    place->is_landmark |= stands_out(place);
    note_surprise(forecast, trail, seconds);
    move_on(trail, place, seconds);
}
