/* The order of events, against a search of them all. */
#include "unit.h"

#include "engine/engine.h"
#include "settings/settings.h"

#include <math.h>

enum {
    TIMERS = 300,
    FIRINGS = 5000,
    RANDOM_CASES = 12,
    MOST_IN_A_CHAIN = 4
};

struct timer {
    struct event event;
    double date;
    unsigned long serial; /* 0 unless it is set */
};

static struct timer timers[TIMERS];
static struct dice dice;
static unsigned long serials;
static int firings, date_count, timer_count;

static const struct timer *earliest(void)
{
    const struct timer *first = NULL;

    for (const struct timer *timer = timers; timer < timers + timer_count; timer++) {
        if (timer->serial == 0)
            continue;
        if (!first || timer->date < first->date ||
            (timer->date == first->date && timer->serial < first->serial))
            first = timer;
    }
    return first;
}

static void assert_dates_are_known(void)
{
    const struct timer *first = earliest();
    double last = engine_now;

    for (const struct timer *timer = timers; timer < timers + timer_count; timer++)
        last = timer->serial ? fmax(last, timer->date) : last;
    assert_true(engine_last_date() == last);
    /* The rest of the instant that is being fired does not count. */
    if (!first || first->date > engine_now)
        assert_true(engine_next_date() == (first ? first->date : INFINITY));
}

static void on_due(struct event *event);

/* Whole dates, some near and some far, so that instants are shared. */
static void set_or_cancel(struct timer *timer)
{
    event_cancel(&timer->event);
    timer->serial = 0;
    if (roll_below(&dice, 4) == 0)
        return;
    timer->date = engine_now + roll_below(&dice, date_count) * (roll_below(&dice, 4) ? 1 : 100);
    timer->serial = ++serials;
    event_schedule(&timer->event, timer->date, on_due);
}

static void on_due(struct event *event)
{
    struct timer *timer = CONTAINER_OF(event, struct timer, event);

    assert_ptr_equal(timer, earliest());
    assert_true(engine_now == timer->date);
    timer->serial = 0;
    for (int i = 0; i < 3 && firings < FIRINGS; i++)
        set_or_cancel(&timers[roll_below(&dice, timer_count)]);
    assert_dates_are_known();
    firings++;
}

static void events_fire_by_date_and_then_in_the_order_of_scheduling(void **state)
{
    (void)state;
    settings.time_precision = 1e-9;
    for (unsigned seed = 0; seed < RANDOM_CASES; seed++) {
        dice = dice_seeded(seed);
        date_count = 2 << seed;
        timer_count = TIMERS;
        firings = 0;
        for (int i = 0; i < TIMERS; i++)
            set_or_cancel(&timers[i]);
        assert_true(engine_next_date() == earliest()->date);
        engine_run(NULL);
        assert_null(earliest());
        assert_true(firings > FIRINGS);
    }
}

/* With so few, a new event is often the next, and is then overtaken, joined or cancelled. */
static void a_few_events_keep_that_order_too(void **state)
{
    (void)state;
    settings.time_precision = 1e-9;
    dice = dice_seeded(1);
    date_count = 3;
    for (timer_count = 1; timer_count <= MOST_IN_A_CHAIN; timer_count++) {
        for (firings = 0; firings < FIRINGS;) {
            set_or_cancel(&timers[roll_below(&dice, timer_count)]);
            engine_run(NULL);
            assert_null(earliest());
        }
    }
}

static void note_date(struct event *event)
{
    CONTAINER_OF(event, struct timer, event)->date = engine_now;
}

static void events_within_the_precision_fire_with_the_first(void **state)
{
    const double start = engine_now + 1;

    (void)state;
    settings.time_precision = 0.5;
    for (int i = 0; i < 3; i++)
        event_schedule(&timers[i].event, start + 0.375 * i, note_date);
    engine_run(NULL);
    assert_true(timers[0].date == start);
    assert_true(timers[1].date == start);
    assert_true(timers[2].date == start + 0.75);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_fire_by_date_and_then_in_the_order_of_scheduling),
        cmocka_unit_test(a_few_events_keep_that_order_too),
        cmocka_unit_test(events_within_the_precision_fire_with_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
