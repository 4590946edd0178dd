#include "platform_text.h"

#include "platform/placement/placement.h"

static const char twelve_hosts[] = IN_ZONE(CLUSTER("n", "0-11", "core='3'"));

static struct placement place(const char *platform, const char *hostfile, const char *list)
{
    struct scratch platform_file = scratch_holding(platform);
    struct scratch hosts_file = scratch_holding(hostfile ? hostfile : "");

    settings_reset();
    settings_parse(list);
    assert_null(settings_set("orrery/platform", platform_file.path, FROM_COMMAND_LINE));
    if (hostfile)
        assert_null(settings_set("smpi/hostfile", hosts_file.path, FROM_COMMAND_LINE));
    struct placement placement = placement_from_settings();
    close(platform_file.file);
    close(hosts_file.file);
    return placement;
}

/* `expected` has the host of each rank, then that of the next one to be spawned. */
static void assert_placed(const char *hostfile, const char *list, const char *expected)
{
    struct placement placement = place(twelve_hosts, hostfile, list);
    char text[256] = "";

    for (size_t rank = 0; rank < placement.rank_count; rank++)
        sprintf(strchr(text, '\0'), "%u ", placement.hosts[rank]);
    sprintf(strchr(text, '\0'), "then %u", placement_next_host(&placement));
    assert_string_equal(text, expected);
    placement_destroy(&placement);
}

static void without_a_hostfile_hosts_go_by_name(void **state)
{
    (void)state;
    assert_placed(NULL, "", "0 1 10 11 2 3 4 5 6 7 8 9 then 0");
    assert_placed(NULL, "smpi/np:3", "0 1 10 then 11");
    assert_placed(NULL, "smpi/np:7 orrery/map-by:core", "0 0 0 1 1 1 10 then 10");
    assert_placed(NULL, "smpi/np:13 orrery/map-by:node", "0 1 10 11 2 3 4 5 6 7 8 9 0 then 1");
}

static void a_hostfile_gives_the_order(void **state)
{
    (void)state;
    assert_placed("n5:2\nn1\nn5\n", "", "5 5 1 5 then 5");
    assert_placed("n5\nn1\n", "smpi/np:5", "5 1 5 1 5 then 1");
    assert_placed("n5\nn1:2\nn2\nn2\n", "orrery/map-by:core", "5 5 5 1 1 2 2 then 5");
    assert_placed("n5:1\nn1\nn2 slots=2\n", "orrery/map-by:node", "5 1 2 1 2 1 then 5");
}

static void ppn_gives_each_host_as_many_slots(void **state)
{
    (void)state;
    assert_placed(NULL, "smpi/np:5 orrery/ppn:2", "0 0 1 1 10 then 10");
    assert_placed("n5:3\nn1\nn5\n", "orrery/ppn:2", "5 5 1 1 then 5");
    assert_placed("n5\nn1\n", "orrery/ppn:2 orrery/map-by:node", "5 1 5 1 then 5");
}

static void hostfiles_read_the_same_however_they_are_saved(void **state)
{
    static const char *const forms[] = {
        "\xef\xbb\xbfn3:2\r\nn4\r\n",
        "n3:2\rn4",
        "# rack 1\n\n  n3 : 2  # two\n\tn4\t\nn5:0\n\n",
        "n3 slots=2 max_slots=8\nn4\tSLOTS = 1",
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(forms); i++)
        assert_placed(forms[i], "", "3 3 4 then 3");
}

static void place_by(const char *hostfile)
{
    place(twelve_hosts, hostfile, "");
}

static void bad_hostfiles_are_refused_with_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"n0\r\n\r\nn12\r\n", ":3: the platform has no host 'n12'"},
        {"nn_router", "no host 'nn_router'"},
        {"n0:two", ":1: 'two' is not a number of slots"},
        {"n0:-1", "'-1' is not a number of slots"},
        {"n0 slots=", "is not a number of slots"},
        {"n0 n1", "unexpected 'n1'"},
        {"# nothing\n", "gives no host a slot"},
        {"n0:16777216\nn1", "more than the limit of 16777216 ranks"},
    };
    char long_line[5000] = "";

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_refused(place_by, cases[i][0], cases[i][1]);
    memset(long_line, 'n', sizeof long_line - 1);
    assert_refused(place_by, long_line, "longer than the limit");
}

static void random_clusters_come_out_sorted_and_whole(void **state)
{
    static const char *const suffixes[] = {"", ".a", "-b", "x0"};
    struct dice dice = dice_seeded(4);

    (void)state;
    for (int round = 0; round < 20; round++) {
        char text[1024] = "<platform>";
        char before[32] = "";
        char name[32];
        size_t hosts = 0;
        for (size_t i = 0; i < LENGTH_OF(suffixes); i++) {
            int first = roll_below(&dice, 120);
            int last = first + roll_below(&dice, 1500);
            hosts += last - first + 1;
            sprintf(strchr(text, '\0'),
                    "<cluster id='c%zu' prefix='n' suffix='%s' radical='%d-%d' speed='1' bw='1' "
                    "lat='0'/>",
                    i, suffixes[i], first, last);
        }
        sprintf(strchr(text, '\0'), "</platform>");

        struct placement placement = place(text, NULL, "");
        assert_int_equal(placement.rank_count, hosts);
        for (size_t rank = 0; rank < hosts; rank++) {
            platform_host_name(placement.platform, placement.hosts[rank], name, sizeof name);
            assert_true(strcmp(before, name) < 0);
            assert_int_equal(host_named(placement.platform, name), placement.hosts[rank]);
            memcpy(before, name, sizeof name);
        }
        placement_destroy(&placement);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_hostfile_hosts_go_by_name),
        cmocka_unit_test(a_hostfile_gives_the_order),
        cmocka_unit_test(ppn_gives_each_host_as_many_slots),
        cmocka_unit_test(hostfiles_read_the_same_however_they_are_saved),
        cmocka_unit_test(bad_hostfiles_are_refused_with_line_and_cause),
        cmocka_unit_test(random_clusters_come_out_sorted_and_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
