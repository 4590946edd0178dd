#include "input.h"

#include "base/piecewise.h"
#include "base/units.h"

static void units_scale_their_numbers(void **state)
{
    static const struct {
        const char *text;
        enum quantity quantity;
        double value;
    } cases[] = {
        {"1.5us", QUANTITY_TIME, 1.5e-6},       {"2m", QUANTITY_TIME, 120},
        {"2ms", QUANTITY_TIME, 2e-3},           {"1w", QUANTITY_TIME, 604800},
        {"1e-4", QUANTITY_TIME, 1e-4},          {" 7 ns ", QUANTITY_TIME, 7e-9},
        {"10Gbps", QUANTITY_BANDWIDTH, 1.25e9}, {"125MBps", QUANTITY_BANDWIDTH, 1.25e8},
        {"1KiBps", QUANTITY_BANDWIDTH, 1024},   {"8Mibps", QUANTITY_BANDWIDTH, 1048576},
        {"2EBps", QUANTITY_BANDWIDTH, 2e18},    {"1E3Bps", QUANTITY_BANDWIDTH, 1000},
        {"98.095Mf", QUANTITY_SPEED, 98.095e6}, {"3gigaflops", QUANTITY_SPEED, 3e9},
        {"20000f", QUANTITY_SPEED, 20000},      {"-3", QUANTITY_PLAIN, -3},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        double value = 0;
        assert_true(units_parse(cases[i].text, cases[i].quantity, &value));
        assert_close(value, cases[i].value, 1e-15);
    }
}

static void doubtful_numbers_are_refused(void **state)
{
    static const char *const bandwidths[] = {"",    "GBps",  "1gbps", "1GB", "1,5GBps",
                                             "1us", "1Bpsx", "nan",   "inf", "1e308YBps"};
    static const char *const counts[] = {
        "", "-1", "+1", "1.0", "4x", "101", "18446744073709551617"};
    double value = 0;
    uint32_t count = 0;

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(bandwidths); i++)
        assert_false(units_parse(bandwidths[i], QUANTITY_BANDWIDTH, &value));
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        assert_false(units_parse_count(counts[i], 100, &count));
    assert_true(units_parse_count(" 100 ", 100, &count));
    assert_int_equal(count, 100);
}

static double value_at(const char *text, enum piecewise_form form, double size)
{
    struct piecewise function;

    assert_null(piecewise_parse(text, form, &function));
    double value = piecewise_at(&function, size);
    free(function.pieces);
    return value;
}

static void tables_use_the_largest_threshold_strictly_below(void **state)
{
    (void)state;
    assert_close(value_at("4096:3; 10:1.5;", PIECEWISE_FACTOR, 10), 1, 0);
    assert_close(value_at("4096:3; 10:1.5;", PIECEWISE_FACTOR, 4096), 1.5, 0);
    assert_close(value_at("4096:3; 10:1.5;", PIECEWISE_FACTOR, 4097), 3, 0);
    assert_close(value_at("13.01", PIECEWISE_FACTOR, 0), 13.01, 0);
    assert_close(value_at("0:10us:1ns", PIECEWISE_OVERHEAD, 1000), 11e-6, 1e-12);
    assert_close(value_at("0:10us:1ns", PIECEWISE_OVERHEAD, 0), 0, 0);
    assert_close(value_at("-1:2us:0;0:3us:0", PIECEWISE_OVERHEAD, 0), 2e-6, 1e-12);
    assert_close(value_at("0:1e-6:-1e-9", PIECEWISE_OVERHEAD, 5000), 0, 0);
    assert_close(value_at("0:0:0:0:0", PIECEWISE_OVERHEAD, 8), 0, 0);
}

static void bad_tables_are_explained(void **state)
{
    struct piecewise function;

    (void)state;
    assert_contains(piecewise_parse("", PIECEWISE_FACTOR, &function), "SIZE:FACTOR");
    assert_contains(piecewise_parse("0:1:2", PIECEWISE_FACTOR, &function), "SIZE:FACTOR");
    assert_contains(piecewise_parse("0:1;2", PIECEWISE_FACTOR, &function), "SIZE:FACTOR");
    assert_contains(piecewise_parse("0:1;0:2", PIECEWISE_FACTOR, &function), "same size");
    assert_contains(piecewise_parse("0:-1", PIECEWISE_FACTOR, &function), "negative");
    assert_contains(piecewise_parse("0:x:0", PIECEWISE_OVERHEAD, &function), "SIZE:SECONDS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_scale_their_numbers),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(tables_use_the_largest_threshold_strictly_below),
        cmocka_unit_test(bad_tables_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
