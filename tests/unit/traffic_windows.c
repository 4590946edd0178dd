/* The time that a probe's signals take from its windows. Times are in microseconds. */
#include "unit.h"

#include "compute/traffic/windows.h"

static struct window window_of(double planned, double taken)
{
    return (struct window){1e-6 * planned, 1e-6 * taken};
}

static double running(double planned, double taken)
{
    return 1e6 * window_running(window_of(planned, taken));
}

/* A sweep of 10 KB in each microsecond that it runs for. */
static bool compare(double first_loss, double second_loss)
{
    return windows_compare(window_of(50, 60), 1e4 * (60 - first_loss), window_of(200, 210),
                           1e4 * (210 - second_loss));
}

static void the_loss_is_guessed_and_then_learnt(void **state)
{
    (void)state;
    assert_float_equal(running(50, 60), 40, 1e-3);
    assert_close(window_plan_second(10e-6), 125e-6, 1e-9);
    for (int i = 0; i < 4; i++)
        assert_true(compare(30, 30));
    assert_float_equal(running(50, 60), 30, 1e-3);
    assert_float_equal(running(200, 210), 180, 1e-3);
    assert_close(window_plan_second(10e-6), 50e-6, 1e-9);

    /* One window in four is held up. */
    for (int i = 0; i < 40; i++)
        assert_true(compare(i % 4 == 0 ? 35 : 10, 10));
    assert_float_equal(running(50, 60), 50, 2.1);
}

static void an_unsteady_sweep_teaches_nothing(void **state)
{
    double before = running(50, 60);

    (void)state;
    assert_false(windows_compare(window_of(50, 60), 4e5, window_of(200, 210), -7e6));
    assert_false(windows_compare(window_of(50, 60), 4e5, window_of(200, 210), 4e5));
    assert_false(windows_compare(window_of(50, 60), 4e5, window_of(200, 210), 5e5));
    assert_false(windows_compare(window_of(50, 60), 4e5, window_of(200, 210), 9e6));
    assert_false(windows_compare(window_of(50, 60), 4e5, window_of(60, 70), 5e5));
    assert_float_equal(running(50, 60), before, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loss_is_guessed_and_then_learnt),
        cmocka_unit_test(an_unsteady_sweep_teaches_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
