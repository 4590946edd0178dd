/* The order of events, against a search of them all. */
#include "unit.h"

#include "engine/engine.h"
#include "settings/settings.h"

enum {
    TIMERS = 300,
    FIRINGS = 5000,
    RANDOM_CASES = 12
};

struct timer {
    struct event event;
    double date;
    unsigned long serial; /* 0 unless it is set */
};

static struct timer timers[TIMERS];
static struct dice dice;
static unsigned long serials;
static int firings, date_count;

static const struct timer *earliest(void)
{
    const struct timer *first = NULL;

    for (const struct timer *timer = timers; timer < timers + TIMERS; timer++) {
        if (timer->serial == 0)
            continue;
        if (!first || timer->date < first->date ||
            (timer->date == first->date && timer->serial < first->serial))
            first = timer;
    }
    return first;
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
        set_or_cancel(&timers[roll_below(&dice, TIMERS)]);
    firings++;
}

static void events_fire_by_date_and_then_in_the_order_of_scheduling(void **state)
{
    (void)state;
    settings.time_precision = 1e-9;
    for (unsigned seed = 0; seed < RANDOM_CASES; seed++) {
        dice = dice_seeded(seed);
        date_count = 2 << seed;
        firings = 0;
        for (int i = 0; i < TIMERS; i++)
            set_or_cancel(&timers[i]);
        assert_true(engine_next_date() == earliest()->date);
        engine_run(NULL);
        assert_null(earliest());
        assert_true(firings > FIRINGS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_fire_by_date_and_then_in_the_order_of_scheduling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
