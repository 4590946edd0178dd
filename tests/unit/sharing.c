/* The incremental solver, against hand-worked times and against a naive one. */
#include "unit.h"

#include "base/memory.h"
#include "model/sharing/flow.h"
#include "settings/settings.h"

enum {
    MOST_LINKS = 110,
    MOST_RANDOM_LINKS = 40,
    MOST_FLOWS = 120,
    MOST_USES = 6,
    RANDOM_CASES = 1200
};

struct trial {
    struct flow flow;
    struct event interruption;
    double start, work, cap;
    double notice;            /* if not 0, how long before its start it is announced */
    double interrupted_after; /* if not 0 */
    double end, expected_end;
};

static struct link links[MOST_LINKS];
static struct trial trials[MOST_FLOWS];
static int link_count, trial_count;

static struct trial *add_trial(double start, double work, double weight, double cap)
{
    struct trial *trial = &trials[trial_count++];
    struct path *path = allocate_zeroed(1, sizeof *path + MOST_USES * sizeof *path->uses);

    path->weight = weight;
    path->solo_rate = cap;
    path->is_capped = cap < INFINITY;
    *trial = (struct trial){.flow.path = path, .start = start, .work = work, .cap = cap};
    return trial;
}

static void add_use(struct trial *trial, int link, double share)
{
    struct path *path = trial->flow.path;

    for (uint32_t i = 0; i < path->use_count; i++) {
        if (path->uses[i].link == &links[link])
            return;
    }
    path->uses[path->use_count++] = (struct link_use){&links[link], share};
    if (links[link].capacity / share <= path->solo_rate) {
        path->solo_rate = links[link].capacity / share;
        path->is_capped = false;
    }
}

static void on_drained(struct flow *flow)
{
    CONTAINER_OF(flow, struct trial, flow)->end = engine_now;
}

static void on_start(struct event *event)
{
    flow_start(CONTAINER_OF(event, struct flow, event), on_drained);
}

static void on_notice(struct event *event)
{
    struct trial *trial = CONTAINER_OF(event, struct trial, flow.event);

    flow_start_at(&trial->flow, trial->start, on_drained);
}

/* To stop a flow and start it again must change nothing. */
static void on_interruption(struct event *event)
{
    struct trial *trial = CONTAINER_OF(event, struct trial, interruption);

    if (trial->end > 0)
        return;
    trial->flow.work = flow_withdraw(&trial->flow);
    flow_start(&trial->flow, on_drained);
}

static void simulate(void)
{
    engine_now = 0;
    settings.time_precision = 1e-12;
    for (int i = 0; i < trial_count; i++) {
        struct trial *trial = &trials[i];

        trial->flow.work = trial->work;
        event_schedule(&trial->flow.event, trial->start - trial->notice,
                       trial->notice > 0 ? on_notice : on_start);
        if (trial->interrupted_after > 0)
            event_schedule(&trial->interruption, trial->start + trial->interrupted_after,
                           on_interruption);
    }
    engine_run(NULL);
}

static int forget_case(void **state)
{
    (void)state;
    for (int i = 0; i < trial_count; i++)
        free(trials[i].flow.path);
    trial_count = 0;
    return 0;
}

static void add_load(double *loads, const struct trial *trial, double rate)
{
    const struct path *path = trial->flow.path;

    for (uint32_t i = 0; i < path->use_count; i++)
        loads[path->uses[i].link - links] += path->uses[i].share * rate;
}

/* Textbook progressive filling. A rate of 0 marks a flow that is not frozen yet. */
static bool freeze_next_flow(const bool *is_active, double *rates)
{
    double used[MOST_LINKS] = {0};
    double weights[MOST_LINKS] = {0};
    double lowest = INFINITY;
    int chosen = -1;

    for (int i = 0; i < trial_count; i++) {
        if (is_active[i] && rates[i] > 0)
            add_load(used, &trials[i], rates[i]);
        else if (is_active[i])
            add_load(weights, &trials[i], trials[i].flow.path->weight);
    }
    for (int i = 0; i < trial_count; i++) {
        const struct path *path = trials[i].flow.path;
        double level = trials[i].cap / path->weight;
        if (!is_active[i] || rates[i] > 0)
            continue;
        for (uint32_t use = 0; use < path->use_count; use++) {
            ptrdiff_t link = path->uses[use].link - links;
            level = fmin(level, (links[link].capacity - used[link]) / weights[link]);
        }
        chosen = level < lowest ? i : chosen;
        lowest = fmin(lowest, level);
    }
    if (chosen >= 0)
        rates[chosen] = lowest * trials[chosen].flow.path->weight;
    return chosen >= 0;
}

static void simulate_naively(void)
{
    double left[MOST_FLOWS] = {0};

    for (int i = 0; i < trial_count; i++)
        left[i] = trials[i].work;
    for (double now = 0; now < INFINITY;) {
        bool is_active[MOST_FLOWS] = {0};
        double rates[MOST_FLOWS] = {0};
        double next = INFINITY;

        for (int i = 0; i < trial_count; i++)
            is_active[i] = trials[i].start <= now && trials[i].expected_end == 0;
        while (freeze_next_flow(is_active, rates))
            continue;
        for (int i = 0; i < trial_count; i++) {
            if (is_active[i])
                next = fmin(next, now + left[i] / rates[i]);
            else if (trials[i].start > now)
                next = fmin(next, trials[i].start);
        }
        for (int i = 0; i < trial_count; i++) {
            if (is_active[i] && now + left[i] / rates[i] <= next + 1e-12)
                trials[i].expected_end = next;
            else if (is_active[i])
                left[i] -= rates[i] * (next - now);
        }
        now = next;
    }
}

static void weights_divide_a_link(void **state)
{
    (void)state;
    link_init(&links[0], 90);
    add_use(add_trial(0, 60, 2, INFINITY), 0, 1);
    add_use(add_trial(0, 120, 1, INFINITY), 0, 1);
    simulate();
    assert_close(trials[0].end, 1, 1e-12); /* 60 at 60 */
    assert_close(trials[1].end, 2, 1e-12); /* 30 at 30, then 90 at 90 */
}

static void a_flow_held_elsewhere_leaves_its_share(void **state)
{
    (void)state;
    link_init(&links[0], 100);
    link_init(&links[1], 10);
    add_use(add_trial(0, 190, 1, INFINITY), 0, 1);
    add_use(add_trial(1, 30, 1, INFINITY), 0, 1);
    add_use(&trials[1], 1, 1);
    simulate();
    assert_close(trials[0].end, 2, 1e-12); /* 100 at 100, then 90 at 90 */
    assert_close(trials[1].end, 4, 1e-12);
}

/* Whole numbers make ties, which are where an incremental solver goes wrong. */
static double draw(struct dice *dice, bool wants_ties, double low, double high)
{
    double value = roll_between(dice, low, high);

    return wants_ties ? floor(value) : value;
}

static void make_random_case(unsigned seed)
{
    struct dice dice = dice_seeded(seed);
    bool ties = seed % 2;
    bool has_backbone = seed % 3 == 0;
    bool has_caps = seed % 7 < 3; /* which only the general solver takes */
    int flow_count = 2 + roll_below(&dice, seed % 20 == 0 ? MOST_FLOWS - 2 : 40);
    double spread = draw(&dice, ties, 1, 30);

    link_count = 2 + roll_below(&dice, MOST_RANDOM_LINKS - 2);
    for (int i = 0; i < link_count; i++)
        link_init(&links[i], draw(&dice, ties, 1, 3));
    if (has_backbone)
        link_init(&links[0], draw(&dice, ties, 1, 20));
    for (int i = 0; i < flow_count; i++) {
        double start = draw(&dice, ties, 0, spread);
        double work = draw(&dice, ties, 1, 5);
        double weight = draw(&dice, ties, 1, 3);
        double cap = !has_caps || roll_below(&dice, 6) ? INFINITY : draw(&dice, ties, 1, 4) / 4;
        struct trial *trial = add_trial(start, work, weight, cap);

        if (roll_below(&dice, 2))
            trial->notice = draw(&dice, ties, 0, 3);
        else if (roll_below(&dice, 3) == 0)
            trial->interrupted_after = draw(&dice, ties, 0, 3);
        add_use(trial, has_backbone ? 0 : roll_below(&dice, link_count), 1);
        for (int uses = roll_below(&dice, MOST_USES); uses > 0; uses--) {
            double share = roll_below(&dice, 3) ? 1 : 0.05;
            add_use(trial, roll_below(&dice, link_count), share);
        }
    }
}

static void expect_agreement(unsigned seed)
{
    simulate();
    simulate_naively();
    for (int i = 0; i < trial_count; i++) {
        if (!(fabs(trials[i].end / trials[i].expected_end - 1) < 1e-6))
            fail_msg("seed %u: flow %d ends at %.9g, not %.9g", seed, i, trials[i].end,
                     trials[i].expected_end);
    }
}

/* Each link's level depends on that of the one before, and the flows come in the worst order. */
static void a_long_chain_of_bottlenecks_is_solved(void **state)
{
    (void)state;
    for (int i = 0; i < MOST_LINKS; i++)
        link_init(&links[i], 100 + i);
    for (int i = MOST_LINKS - 1; i >= 0; i--) {
        struct trial *trial = add_trial(0, 100, 1, INFINITY);

        add_use(trial, i, 1);
        add_use(trial, i > 0 ? i - 1 : 0, 1);
    }
    add_use(add_trial(0.5, 10, 1, INFINITY), 0, 1);
    expect_agreement(0);
}

static void random_cases_agree_with_the_naive_solver(void **state)
{
    for (unsigned seed = 0; seed < RANDOM_CASES; seed++) {
        make_random_case(seed);
        expect_agreement(seed);
        forget_case(state);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(weights_divide_a_link, forget_case),
        cmocka_unit_test_teardown(a_flow_held_elsewhere_leaves_its_share, forget_case),
        cmocka_unit_test_teardown(a_long_chain_of_bottlenecks_is_solved, forget_case),
        cmocka_unit_test(random_cases_agree_with_the_naive_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
