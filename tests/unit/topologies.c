/*
 * Routes of random clusters, against naive routers that name each link by its ends. The two agree
 * when names and link numbers pair off one to one.
 */
#include "platform_text.h"

#include "base/map.h"

enum {
    SHAPES = 25,
    PAIRS = 300,
    RANKS = 4 /* most dimensions or levels */
};

struct audit {
    struct platform *platform;
    struct map links; /* from a name to its link's number plus 1 */
    bool *is_named;
    struct route route;
    size_t seen;
    const int *shape;
    int rank;
};

typedef void naive_router(struct audit *audit, int source, int destination);

/* Frees `name`. */
static void expect(struct audit *audit, double bandwidth, char *name)
{
    assert_true(audit->seen < audit->route.count);
    struct hop hop = audit->route.hops[audit->seen++];
    void **known = map_slot_text(&audit->links, name);

    assert_true(hop.link < platform_link_count(audit->platform));
    assert_close(hop.spec->bandwidth, bandwidth, 0);
    if (!*known) {
        assert_false(audit->is_named[hop.link]);
        audit->is_named[hop.link] = true;
        *known = (void *)(uintptr_t)(hop.link + 1);
    }
    assert_int_equal((uintptr_t)*known, hop.link + 1);
    free(name);
}

static void expect_limiter(struct audit *audit, int node)
{
    expect(audit, 7, format_text("limiter %d", node));
}

static void expect_cable(struct audit *audit, double bandwidth, int from, int to, int parallel)
{
    expect(audit, bandwidth, format_text("%d to %d by %d", from, to, parallel));
}

static void audit_cluster(struct audit audit, struct dice *dice, const char *topology,
                          const char *parameters, int hosts, naive_router *router)
{
    char *text = format_text(
        IN_PLATFORM(CLUSTER("n", "1-%d", "topology='%s' topo_parameters='%s' limiter_link='7'")),
        hosts, topology, parameters);

    audit.platform = platform_of(text);
    audit.is_named = allocate_zeroed(platform_link_count(audit.platform), sizeof(bool));
    for (int pair = 0; pair < PAIRS; pair++) {
        int source = roll_below(dice, hosts);
        int destination = roll_below(dice, hosts);
        assert_true(platform_route(audit.platform, source, destination, &audit.route));
        audit.seen = 0;
        router(&audit, source, destination);
        assert_int_equal(audit.seen, audit.route.count);
    }
    map_destroy(&audit.links, NULL);
    platform_destroy(audit.platform);
    free(audit.is_named);
    free(audit.route.hops);
    free(text);
}

/* Rolls `count` numbers from 1 to `most`, appends them to `text`, and returns their product. */
static int roll_list(struct dice *dice, int *numbers, int count, int most, char *text)
{
    int product = 1;

    for (int i = 0; i < count; i++) {
        numbers[i] = 1 + roll_below(dice, most);
        product *= numbers[i];
        sprintf(strchr(text, '\0'), "%s%d", i > 0 ? "," : (*text ? ";" : ""), numbers[i]);
    }
    return product;
}

static void walk_torus(struct audit *audit, int at, int destination)
{
    for (int i = 0, stride = 1; i < audit->rank; stride *= audit->shape[i++]) {
        int size = audit->shape[i];
        int target = destination / stride % size;
        int ahead = (target - at / stride % size + size) % size;
        int step = ahead < size - ahead || (ahead == size - ahead && target != 0) ? 1 : -1;
        for (int here; (here = at / stride % size) != target;) {
            int next = at + ((here + step + size) % size - here) * stride;
            expect_limiter(audit, at);
            expect_cable(audit, 100, at, next, step);
            at = next;
        }
    }
    expect_limiter(audit, at);
}

static void tori_agree_with_a_naive_walk(void **state)
{
    struct dice dice = dice_seeded(1);

    (void)state;
    for (int i = 0; i < SHAPES; i++) {
        int sizes[RANKS];
        char text[64] = "";
        struct audit audit = {.shape = sizes, .rank = 1 + roll_below(&dice, RANKS)};
        int hosts = roll_list(&dice, sizes, audit.rank, 6, text);
        audit_cluster(audit, &dice, "TORUS", text, hosts, walk_torus);
    }
}

/* A node of a fat tree: a level, and a digit for each level. */
struct label {
    int level, digits[RANKS];
};

static int number_of(const struct label *label)
{
    int number = label->level;

    for (int i = 0; i < RANKS; i++)
        number = 10 * number + label->digits[i];
    return number;
}

static struct label label_of_host(const struct audit *audit, int host)
{
    struct label label = {0};

    for (int i = 0; i < audit->rank; host /= audit->shape[i++])
        label.digits[i] = host % audit->shape[i];
    return label;
}

static void walk_fat_tree(struct audit *audit, int source, int destination)
{
    const int *parents = audit->shape + RANKS;
    const int *cables = parents + RANKS;
    struct label at = label_of_host(audit, source);
    struct label goal = label_of_host(audit, destination);

    for (int width = 1; at.level == 0 || memcmp(&at.digits[at.level], &goal.digits[at.level],
                                                (RANKS - at.level) * sizeof(int)) != 0;) {
        int level = at.level;
        int port = destination / width % (parents[level] * cables[level]);
        int from = number_of(&at);
        at.digits[at.level++] = port % parents[level];
        expect_limiter(audit, from);
        expect_cable(audit, 100, from, number_of(&at), port / parents[level]);
        width *= parents[level];
    }
    while (at.level > 0) {
        int from = number_of(&at);
        at.level--;
        at.digits[at.level] = goal.digits[at.level];
        expect_cable(audit, 100, from, number_of(&at), source % cables[at.level]);
        expect_limiter(audit, from);
    }
    expect_limiter(audit, number_of(&at));
}

static void fat_trees_agree_with_a_naive_walk(void **state)
{
    struct dice dice = dice_seeded(2);

    (void)state;
    for (int i = 0; i < SHAPES; i++) {
        int shape[3 * RANKS];
        char text[64] = "";
        struct audit audit = {.shape = shape};
        roll_list(&dice, &audit.rank, 1, RANKS, text);
        int hosts = roll_list(&dice, shape, audit.rank, 4, text);
        roll_list(&dice, shape + RANKS, audit.rank, 3, text);
        roll_list(&dice, shape + RANKS + RANKS, audit.rank, 3, text);
        audit_cluster(audit, &dice, "FAT_TREE", text, hosts, walk_fat_tree);
    }
}

/* A router is the decimal digits 1, group, chassis, slot. */
static int router_above(const int *shape, int host)
{
    int router = host / shape[3];

    return 1000 + router / shape[2] / shape[1] * 100 + router / shape[2] % shape[1] * 10 +
           router % shape[2];
}

static int correct_digit(struct audit *audit, int at, int weight, int digit, double bandwidth)
{
    int next = at + (digit - at / weight % 10) * weight;

    if (next != at) {
        expect_limiter(audit, at);
        expect_cable(audit, bandwidth, at, next, 0);
    }
    return next;
}

static void walk_dragonfly(struct audit *audit, int source, int destination)
{
    int at = router_above(audit->shape, source);
    int goal = router_above(audit->shape, destination);
    int group = at / 100 % 10;
    int goal_group = goal / 100 % 10;

    expect_limiter(audit, source);
    expect_cable(audit, 100, source, at, 0);
    if (group != goal_group) {
        int across = 1000 + 100 * goal_group + group;
        at = correct_digit(audit, correct_digit(audit, at, 1, goal_group, 200), 10, 0, 300);
        expect_cable(audit, 400, at, across, 0);
        expect_limiter(audit, at);
        at = across;
    }
    at = correct_digit(audit, correct_digit(audit, at, 1, goal % 10, 200), 10, goal / 10 % 10, 300);
    expect_limiter(audit, at);
    expect_cable(audit, 100, at, destination, 0);
    expect_limiter(audit, destination);
}

static void dragonflies_agree_with_a_naive_walk(void **state)
{
    struct dice dice = dice_seeded(3);

    (void)state;
    for (int i = 0; i < SHAPES; i++) {
        int shape[4];
        char text[64] = "";
        roll_list(&dice, shape, 4, 4, text);
        shape[2] += shape[0] - 1;
        snprintf(text, sizeof text, "%d,4;%d,3;%d,2;%d", shape[0], shape[1], shape[2], shape[3]);
        audit_cluster((struct audit){.shape = shape}, &dice, "DRAGONFLY", text,
                      shape[0] * shape[1] * shape[2] * shape[3], walk_dragonfly);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tori_agree_with_a_naive_walk),
        cmocka_unit_test(fat_trees_agree_with_a_naive_walk),
        cmocka_unit_test(dragonflies_agree_with_a_naive_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
