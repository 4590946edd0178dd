#include "input.h"

#include "settings/settings.h"

static int reset(void **state)
{
    (void)state;
    settings_reset();
    return 0;
}

static void defaults_are_those_of_the_smpi_model(void **state)
{
    (void)state;
    assert_close(piecewise_at(&settings.latency_factor, 257), 2.01467, 0);
    assert_close(piecewise_at(&settings.latency_factor, 65473), 11.6436, 0);
    assert_close(piecewise_at(&settings.bandwidth_factor, 258), 0.338112, 0);
    assert_close(settings.weight_s, 8775, 0);
    assert_close(settings.detached_threshold, 65536, 0);
    assert_close(settings.host_speed + settings.cpu_threshold, 0, 0);
    assert_int_equal(settings.send_overhead.count, 0);
    assert_null(settings.algorithm[TUNE_BCAST]);
}

static void a_likeness_gives_only_defaults(void **state)
{
    (void)state;
    assert_string_equal(settings.collective_selector, "mpich");
    assert_null(settings_set("smpi/test", "3e-7", FROM_PLATFORM));
    assert_null(settings_set("orrery/like", "simgrid", FROM_PLATFORM));
    assert_string_equal(settings.collective_selector, "default");
    assert_int_equal(settings.stack_size, 8 << 20);
    assert_close(settings.iprobe_time, 1e-4, 0);
    assert_close(settings.test_time, 3e-7, 0);

    settings_parse("orrery/like:mpi smpi/send-is-detached-thresh:1000");
    settings_finish();
    assert_string_equal(settings.collective_selector, "mpich");
    assert_close(settings.iprobe_time, 1e-7, 0);
    assert_close(settings.test_time, 3e-7, 0);
    assert_close(settings.eager_threshold, 1000, 0);
}

static void a_retired_key_names_its_successor(void **state)
{
    static const char *const cases[][2] = {
        {"smpi/running_power", "write 'smpi/host-speed'"},
        {"network/TCP_gamma", "write 'network/TCP-gamma'"},
        {"smpi/bw_factor", "write 'smpi/bw-factor'"},
        {"network/sender_gap", "no successor"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *complaint = settings_set(cases[i][0], "1", FROM_PLATFORM);
        assert_non_null(strstr(complaint, cases[i][1]));
        free(complaint);
    }
}

static void a_model_gives_only_defaults(void **state)
{
    (void)state;
    settings_parse("network/weight-S:5 network/model:LV08");
    assert_close(settings.weight_s, 5, 0);
    assert_close(piecewise_at(&settings.latency_factor, 100), 13.01, 0);
    assert_null(settings_set("smpi/bw-factor", "0.5", FROM_PLATFORM));
    settings_parse("network/model:raw");
    assert_close(piecewise_at(&settings.bandwidth_factor, 100), 0.5, 0);
    assert_close(piecewise_at(&settings.latency_factor, 100), 1, 0);
    assert_close(settings.tcp_gamma, 0, 0);
    assert_false(settings.cross_traffic);
}

static void the_command_line_beats_the_platform(void **state)
{
    (void)state;
    settings_parse("smpi/lat-factor:2,network/model:CM02");
    assert_null(settings_set("network/latency-factor", "3", FROM_PLATFORM));
    assert_null(settings_set("network/model", "LV08", FROM_PLATFORM));
    assert_null(settings_set("smpi/test", "1us", FROM_PLATFORM));
    assert_close(piecewise_at(&settings.latency_factor, 100), 2, 0);
    assert_close(settings.weight_s, 0, 0);
    assert_close(settings.test_time, 1e-6, 0);
}

static void named_values_are_understood(void **state)
{
    (void)state;
    settings_parse("smpi/host-speed:1Gf smpi/host-speed:auto smpi/cpu-threshold:-1 "
                   "contexts/factory:ucontext smpi/privatization:OFF smpi/shared-malloc:local "
                   "contexts/stack-size:64 smpi/bcast:flattree");
    assert_close(settings.host_speed, 0, 0);
    assert_true(isinf(settings.cpu_threshold));
    assert_true(settings.switch_with_swapcontext);
    assert_false(settings.privatize);
    assert_int_equal(settings.folding, FOLDING_LOCAL);
    assert_int_equal(settings.stack_size, 65536);
    assert_string_equal(settings.algorithm[TUNE_BCAST], "flattree");
}

static void every_key_takes_its_own_text_back(void **state)
{
    (void)state;
    for (size_t key = 0; key < settings_count(); key++) {
        assert_null(settings_set(settings_name(key), settings_text(key), FROM_PLATFORM));
        assert_int_equal(settings_origin(key), FROM_PLATFORM);
        assert_true(strlen(settings_help(key)) > 0);
    }
}

static void parse_and_finish(const char *list)
{
    settings_parse(list);
    settings_finish();
}

static void bad_settings_are_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        {"smpi/host_sped:1Gf", "Did you mean 'smpi/host-speed'"},
        {"crosstraffic:0", "Did you mean 'network/crosstraffic'"},
        {"smpi/test", "has no colon"},
        {"smpi/test:-1", "smpi/test cannot be '-1'"},
        {"smpi/host-speed:10GHz", "expected a speed"},
        {"smpi/bw-factor:0:0", "more than 0"},
        {"contexts/stack-size:1.5", "whole number"},
        {"smpi/np:16777217", "at most 16777216"},
        {"network/crosstraffic:maybe", "yes or no"},
        {"network/model:LV09", "SMPI, LV08, CM02, raw"},
        {"network/model:IB", "add --cfg=network/engine:simgrid"},
        {"plugin:link_load", "link_load"},
        {"model-check:yes", "model-check:yes asks for model checking"},
        {"maxmin/concurrency-limit:100", "add --cfg=network/engine:simgrid"},
        {"smpi/async-small-thresh:65537", "cannot exceed smpi/send-is-detached-thresh"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_refused(parse_and_finish, cases[i][0], cases[i][1]);
}

static void harmless_keys_of_simgrid_are_accepted(void **state)
{
    (void)state;
    assert_null(settings_set("tracing", "no", FROM_COMMAND_LINE));
    assert_null(settings_set("tracing/filename", "x", FROM_COMMAND_LINE));
    assert_null(settings_set("maxmin/precision", "1e-9", FROM_COMMAND_LINE));
    assert_null(settings_set("cpu/model", "Cas01", FROM_COMMAND_LINE));
    assert_null(settings_set("plugin", "", FROM_COMMAND_LINE));
}

static void export_and_import_leave_the_environment_as_it_was(void **state)
{
    (void)state;
    clearenv();
    setenv("LD_PRELOAD", "theirs.so", true);
    setenv("OTHER", "kept", true);
    settings_parse("smpi/np:12 smpi/lat-factor:0:2;10:3");
    assert_null(settings_set("orrery/platform", "a b=c\n.xml", FROM_COMMAND_LINE));
    settings_export();
    settings_export_preload("ours.so");
    assert_string_equal(getenv("LD_PRELOAD"), "theirs.so:ours.so");

    settings_import(environ);
    assert_int_equal(settings.rank_count, 12);
    assert_string_equal(settings.platform, "a b=c\n.xml");
    assert_close(piecewise_at(&settings.latency_factor, 11), 3, 0);
    assert_string_equal(getenv("LD_PRELOAD"), "theirs.so");
    assert_string_equal(getenv("OTHER"), "kept");
    assert_null(environ[2]);

    unsetenv("LD_PRELOAD");
    settings_export_preload("ours.so");
    settings_import(environ);
    assert_int_equal(settings.rank_count, 0);
    assert_null(environ[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(defaults_are_those_of_the_smpi_model, reset),
        cmocka_unit_test_setup(a_model_gives_only_defaults, reset),
        cmocka_unit_test_setup(a_likeness_gives_only_defaults, reset),
        cmocka_unit_test_setup(a_retired_key_names_its_successor, reset),
        cmocka_unit_test_setup(the_command_line_beats_the_platform, reset),
        cmocka_unit_test_setup(named_values_are_understood, reset),
        cmocka_unit_test_setup(every_key_takes_its_own_text_back, reset),
        cmocka_unit_test_setup(bad_settings_are_refused_by_name, reset),
        cmocka_unit_test_setup(harmless_keys_of_simgrid_are_accepted, reset),
        cmocka_unit_test_setup(export_and_import_leave_the_environment_as_it_was, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
