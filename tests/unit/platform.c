#include "platform_text.h"

#include "platform/mounts.h"

#define HOSTS "<host id='a' speed='1f'/><host id='b' speed='1f'/>"
#define LINK "<link id='l' bandwidth='1'/>"
#define ROUTE "<route src='a' dst='b'><link_ctn id='l'/></route>"

/* Links are told apart by their bandwidths; 'f' marks a fat pipe. */
static void assert_route(const struct platform *platform, const char *from, const char *to,
                         const char *expected)
{
    struct route route = {0};
    char text[128] = "";

    if (!platform_route(platform, host_named(platform, from), host_named(platform, to), &route))
        snprintf(text, sizeof text, "none");
    for (size_t i = 0; i < route.count; i++)
        sprintf(strchr(text, '\0'), "%s%g%s", i > 0 ? " " : "", route.hops[i].spec->bandwidth,
                route.hops[i].spec->is_fatpipe ? "f" : "");
    assert_string_equal(text, expected);
    free(route.hops);
}

static uint32_t first_link(const struct platform *platform, uint32_t from, uint32_t to)
{
    struct route route = {0};

    assert_true(platform_route(platform, from, to, &route));
    uint32_t link = route.hops[0].link;
    free(route.hops);
    return link;
}

static void full_zones_have_the_declared_routes(void **state)
{
    struct platform *platform = platform_of(
        IN_PLATFORM("<config><prop id='network/loopback-bw' value='9'/></config>"
                    "<zone id='z' routing='full'>" HOSTS "<host id='c' speed='1f'/>" LINK
                    "<link id='pipe' bandwidth='2' sharing_policy='FATPIPE'/>"
                    "<route src='a' dst='b'><link_ctn id='l'/><link_ctn id='pipe'/></route>"
                    "<route src='a' dst='c' symmetrical='NO'><link_ctn id='l'/></route>"
                    "<route src='c' dst='c'><link_ctn id='l'/></route></zone>"));

    (void)state;
    assert_route(platform, "a", "b", "1 2f");
    assert_route(platform, "b", "a", "2f 1");
    assert_route(platform, "a", "c", "1");
    assert_route(platform, "c", "a", "none");
    assert_route(platform, "a", "a", "9f");
    assert_route(platform, "c", "c", "1");
    platform_destroy(platform);
}

static void a_split_link_has_a_side_for_each_way(void **state)
{
    struct platform *platform =
        platform_of(IN_ZONE(HOSTS "<host id='c' speed='1f'/>"
                                  "<link id='l' bandwidth='1' sharing_policy='SPLITDUPLEX'/>"
                                  "<route src='a' dst='b'><link_ctn id='l' direction='UP'/></route>"
                                  "<route src='a' dst='c'><link_ctn id='l_DOWN'/></route>"));

    (void)state;
    assert_int_not_equal(first_link(platform, 0, 1), first_link(platform, 1, 0));
    assert_int_equal(first_link(platform, 0, 2), first_link(platform, 1, 0));
    platform_destroy(platform);
}

static void flat_clusters_count_each_link_once(void **state)
{
    struct platform *platform = platform_of(
        IN_ZONE(CLUSTER("s", "0-3", "bb_bw='5' limiter_link='7'")
                    CLUSTER("h", "0-3", "sharing_policy='SHARED' loopback_lat='0'")
                        CLUSTER("p", "0-3", "sharing_policy='FATPIPE' loopback_bw='9'")));

    (void)state;
    assert_route(platform, "s0", "s3", "7 100 5 100 7");
    assert_route(platform, "s1", "s1", "7 100 5 100");
    assert_route(platform, "h1", "h1", "100");
    assert_route(platform, "p0", "p1", "100f 100f");
    assert_route(platform, "p1", "p1", "9f");
    assert_route(platform, "s0", "h0", "none");
    platform_destroy(platform);
}

static void routes_pass_through_the_gateways_of_nested_zones(void **state)
{
    static const char text[] = IN_ZONE(
        "<AS id='site' routing='Full'>"
        "<zone id='front' routing='Full'>" HOSTS "<router id='r'/>" LINK ROUTE
        "<link id='m' bandwidth='2'/><route src='a' dst='r'><link_ctn id='m'/></route></zone>"
        "<cluster id='c' prefix='c' suffix='' radical='0-1' speed='1f' bw='100' lat='0' bb_bw='5'/>"
        "<link id='lan' bandwidth='3'/>"
        "<ASroute src='c' dst='front' gw_src='cc_router' gw_dst='r'><link_ctn id='lan'/></ASroute>"
        "</AS>"
        "<cluster id='t' prefix='t' suffix='' radical='0-3' speed='1f' bw='6' lat='0' "
        "topology='TORUS' topo_parameters='4'/>"
        "<link id='wan' bandwidth='4'/>"
        "<zoneRoute src='site' dst='t' gw_src='a' gw_dst='t0'><link_ctn id='wan'/></zoneRoute>");
    struct platform *platform = platform_of(text);

    (void)state;
    assert_route(platform, "c1", "t2", "100 5 3 2 4 6 6");
    assert_route(platform, "t1", "c0", "6 4 2 3 5 100");
    assert_route(platform, "a", "t0", "4");
    assert_route(platform, "b", "t0", "1 4");
    assert_route(platform, "b", "c0", "none");
    assert_route(platform, "t3", "t3", "1e+10f");
    platform_destroy(platform);
}

static void hosts_have_their_attributes(void **state)
{
    struct platform *platform =
        platform_of("\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- no DOCTYPE -->\r\n" IN_ZONE(
            "<host id='a' speed='1Gf, 2Gf,0f' pstate='1' core='8'>"
            "<prop id='smpi/or' value='0:1:2'/><prop id='colour' value=''/>"
            "<prop id='smpi/or' value='0:5:5'/>"
            "<disk read_bw='3' write_bw='4'/><disk id='other' read_bw='5' write_bw='6'/>"
            "</host>" CLUSTER("n", "0-16777214", "")));
    const struct host_spec *host = platform_host(platform, 0);

    (void)state;
    assert_close(host->speed, 2e9, 0);
    assert_int_equal(host->cores, 8);
    assert_null(host->send_overhead);
    assert_close(piecewise_at(host->receive_overhead, 10), 21, 0);
    assert_close(host->mounts->disk->write_bandwidth, 4, 0);
    assert_int_equal(platform_host_count(platform), MOST_HOSTS);
    assert_int_equal(platform_host(platform, MOST_HOSTS - 1)->cores, 1);
    platform_destroy(platform);
}

static void names_and_numbers_map_to_each_other(void **state)
{
    static const char *const strangers[] = {"", "n", "n4", "n07", "n12.", "n1011", "nn_router"};
    struct platform *platform = platform_of(IN_ZONE(CLUSTER(
        "n", "95-1005,7,0-3", "") "<host id='n5' speed='1f'/>" CLUSTER("n2", "100-120", "")));
    char name[16];
    uint32_t host = 0;

    (void)state;
    assert_int_equal(host_named(platform, "n7"), 911);
    assert_int_equal(host_named(platform, "n2100"), 917);
    for (uint32_t i = 0; i < platform_host_count(platform); i++) {
        platform_host_name(platform, i, name, sizeof name);
        assert_int_equal(host_named(platform, name), i);
    }
    for (size_t i = 0; i < LENGTH_OF(strangers); i++)
        assert_false(platform_find_host(platform, strangers[i], &host));
    platform_destroy(platform);
}

static void load(const char *text)
{
    platform_of(text);
}

#define SHAPED(topology, parameters)                                                               \
    IN_ZONE(CLUSTER("n", "0-15", "topology='" topology "' topo_parameters='" parameters "'"))

#define MOUNTING(value)                                                                            \
    IN_ZONE("<host id='a' speed='1f'><prop id='remote_disk' value='" value "'/></host>")

static void bad_platforms_are_refused_with_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", ":1: the file is empty"},
        {"<platform>\n<zone>\n</platform>", ":3: bad XML: Opening and ending tag mismatch"},
        {"<platform>\n<!-- a\n-->\n<zone\nid='z'\n/></platform>", ":4: <zone> needs"},
        {"<!DOCTYPE platform SYSTEM 'x'><platform>&e;</platform>", "'e' not defined"},
        {"<!DOCTYPE platform [<!ENTITY % e SYSTEM 'x'> %e;]><platform/>", "parameter entities"},
        {"<!DOCTYPE platform [<!ATTLIST host core CDATA '2'>]><platform/>", "<!ATTLIST> is not"},
        {IN_ZONE(HOSTS) "<zone/>", "Extra content"},
        {IN_ZONE("<host id='a' speed='1f' speed='2f'/>"), "speed redefined"},
        {IN_ZONE("<host id='a' speed='1f' core='2.5'/>"), "core=\"2.5\" is not a whole number"},
        {IN_ZONE("<host id='a' speed='1f' core='1e3'/>"), "core=\"1e3\" is not a whole number"},
        {MOUNTING("/m"), "is not MOUNT:DISK:HOST"},
        {MOUNTING("/m:d:s"), "there is no host 's'"},
        {MOUNTING("/m:d:a"), "the host 'a' has no disk 'd'"},
        {"<html/>", "not a platform"},
        {"<platform version='3'/>", "version=\"3\" is not supported"},
        {"<!DOCTYPE platform [<!ENTITY e SYSTEM 'more.xml'>]><platform>&e;</platform>",
         "external entities are never loaded"},
        {IN_ZONE(""), "has no host"},
        {IN_PLATFORM("\n<zone id='z' routing='Flood'/>"), ":2: routing=\"Flood\""},
        {IN_PLATFORM("<config>\n<prop id='smpi/oss' value='0'/></config>"), ":2: unknown setting"},
        {IN_PLATFORM(HOSTS), "<host> cannot stand inside <platform>"},
        {IN_ZONE("\n\n<peer id='p'/>"), ":3: <peer>"},
        {IN_ZONE("<hots/>"), "unknown element <hots>"},
        {IN_ZONE("<host id='a'/>"), "<host> needs the attribute 'speed'"},
        {IN_ZONE("<host id='a' speed='0f'/>"), "speed must be more than 0"},
        {IN_ZONE("<host id='a' speed='1f' cores='2'/>"), "no attribute 'cores'"},
        {IN_ZONE("<host id='a' speed='1f' core='0'/>"), "core=\"0\" is not a whole number"},
        {IN_ZONE("<host id='a' speed='1f' pstate='1'/>"), "past the last speed"},
        {IN_ZONE("<host id='a' speed='1f' speed_file='f'/>"), "cannot read the profile"},
        {IN_ZONE("<link id='l' bandwidth='1GB'/>"), "\"1GB\" is not a bandwidth"},
        {IN_ZONE("<link id='l' bandwidth='1' latency='-1s'/>"), "cannot be negative"},
        {IN_ZONE("<link id='l' bandwidth='1' sharing_policy='RADIO'/>"), "\"RADIO\""},
        {IN_ZONE(HOSTS "\n" HOSTS), ":2: the name 'a' is declared twice, first on line 1"},
        {IN_ZONE(LINK LINK), "the link 'l' is declared twice"},
        {IN_ZONE(HOSTS ROUTE), "id=\"l\" names no link"},
        {IN_ZONE(HOSTS LINK ROUTE "\n" ROUTE),
         ":2: line 1 already gives the route from 'a' to 'b'"},
        {IN_ZONE(HOSTS "<route src='a' dst='b'/>"), "at least one <link_ctn>"},
        {IN_ZONE(HOSTS "<link id='l' bandwidth='1' sharing_policy='SPLITDUPLEX'/>" ROUTE),
         "give direction"},
        {IN_ZONE(
             CLUSTER("a", "0", "") CLUSTER("b", "0", "") LINK
             "<zoneRoute src='a' dst='b' gw_src='b0' gw_dst='b0'><link_ctn id='l'/></zoneRoute>"),
         "gw_src=\"b0\" is not inside"},
        {IN_ZONE(CLUSTER("n", "0-5,5", "")), "'n5' is declared twice"},
        {IN_ZONE(CLUSTER("n", "0-10", "") CLUSTER("n1", "0-3", "")), "'n10' is declared twice"},
        {IN_ZONE(CLUSTER("n", "3-1", "")), "rising ranges"},
        {IN_ZONE(CLUSTER("n", "0-16777216", "")), "more hosts than the limit"},
        {IN_ZONE(CLUSTER("n", "0", "bb_lat='1us'")), "bb_bw must be more than 0"},
        {SHAPED("FLAT", "4,4"), "is its topology missing?"},
        {SHAPED("TORUS", "4,0"), "a TORUS takes"},
        {SHAPED("TORUS", "4,5"), "needs 20 hosts, and the radical has 16"},
        {SHAPED("FAT_TREE", "2;4,4;1,2"), "a FAT_TREE takes"},
        {SHAPED("FAT_TREE", "2;4,4;9999999,9999999;1,1"), "more links than the limit"},
        {SHAPED("DRAGONFLY", "4,1;1,1;2,1;2"), "as many routers in a chassis as it has groups"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_refused(load, cases[i][0], cases[i][1]);
}

#define FOUR_CORES IN_ZONE("<host id='a' speed='1f' core='4'/>")

static void what_simgrid_lets_through_is_read(void **state)
{
    static const char *const texts[] = {
        "\n <?xml version='1.0'?>" FOUR_CORES,
        "<!-- first --><?xml version='1.0'?>" FOUR_CORES,
        "<?xml version='4.1' encoding='UTF-16'?>" FOUR_CORES,
        "<?xml encoding='unheard-of'?>" FOUR_CORES,
        "<!-- --cfg=a:b -- \xc3\xa9 --x -->" FOUR_CORES "<!---- end ---->",
        "<?xml version='1.0' encoding='US-ASCII'?><!-- \xc3\xa9 -->" FOUR_CORES,
        "<?xml version='1.0' encoding='windows-1252'?><!-- \x92 \x81 -->" FOUR_CORES,
        "<!-- Latin-1: \xe9 \xe0-->" FOUR_CORES,
        IN_ZONE("<host id='a'speed=\"1f\"core='4'/>"),
        IN_ZONE("<host id='a' <!-- core='2' -->\nspeed='1f'<!---->core='4'<!-- > -->/>"),
        IN_ZONE("<host id='a' speed='1f' core='4.0' pstate='0.0'><prop id='' value=''/></host>"),
        IN_ZONE("<host id='a' speed='1f' core=' +4.'/>"),
        IN_ZONE(CLUSTER("n", "0.0-3.0", "core='4' topology='TORUS' topo_parameters='2.0,+2'")),
        "<platform version='4.10'><random id='r'/>" CLUSTER("n", "0", "core='4'") "</platform>",
        "<!DOCTYPE platform [<!ENTITY n '4'>]>" IN_ZONE("<host id='a' speed='1f' core='&n;'/>"),
    };

    (void)state;
    for (size_t i = 0; i < LENGTH_OF(texts); i++) {
        struct platform *platform = platform_of(texts[i]);
        assert_int_equal(platform_host(platform, 0)->cores, 4);
        platform_destroy(platform);
    }
}

static void names_in_latin_1_become_utf_8(void **state)
{
    struct platform *platform = platform_of(
        "<?xml version='1.0' encoding='ISO-8859-1'?>" IN_ZONE("<host id='\xe9t\xe9' speed='1f'/>"));

    (void)state;
    assert_int_equal(host_named(platform, "\xc3\xa9t\xc3\xa9"), 0);
    platform_destroy(platform);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    char text[] = "\n<?xml version='1.0'?><!-- -- -->" IN_ZONE("<host id='a'speed='1f'<!-- -->/>");

    (void)state;
    for (size_t length = strlen(text) - 1; length > 0; length--) {
        text[length] = '\0';
        assert_refused(load, text, "bad XML");
    }
}

static void a_file_is_on_the_longest_mount_point(void **state)
{
    struct platform *platform = platform_of(IN_ZONE(
        "<host id='a' speed='1f,2f' pstate='1'><prop id='remote_disk' value='/data/far:z:s'/>"
        "<disk id='y' read_bw='2' write_bw='2'><prop id='mount' value='/data/'/></disk>"
        "<disk id='x' read_bw='1' write_bw='1'><prop id='mount' value='/home'/></disk></host>"
        "<host id='s' speed='1f'><disk id='z' read_bw='3' write_bw='3'/></host>"));
    const struct host_spec *host = platform_host(platform, 0);

    (void)state;
    assert_string_equal(mount_of_file(host, "/data/file")->disk->name, "y");
    assert_string_equal(mount_of_file(host, "/data/farther")->disk->name, "y");
    assert_string_equal(mount_of_file(host, "/data/far/file")->disk->name, "z");
    assert_int_equal(mount_of_file(host, "/data/far/file")->server, 1);
    assert_string_equal(mount_of_file(host, "file")->disk->name, "x");
    platform_destroy(platform);
}

static void deep_nesting_is_refused(void **state)
{
    char text[1024] = "";

    (void)state;
    for (char *end = text; end < text + 900;)
        end = stpcpy(end, "<zone>");
    assert_refused(load, text, "deeper than the limit of 64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_zones_have_the_declared_routes),
        cmocka_unit_test(a_split_link_has_a_side_for_each_way),
        cmocka_unit_test(flat_clusters_count_each_link_once),
        cmocka_unit_test(routes_pass_through_the_gateways_of_nested_zones),
        cmocka_unit_test(hosts_have_their_attributes),
        cmocka_unit_test(names_and_numbers_map_to_each_other),
        cmocka_unit_test(bad_platforms_are_refused_with_line_and_cause),
        cmocka_unit_test(what_simgrid_lets_through_is_read),
        cmocka_unit_test(names_in_latin_1_become_utf_8),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_file_is_on_the_longest_mount_point),
        cmocka_unit_test(deep_nesting_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
