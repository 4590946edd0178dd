#include "mpi/coll/aggregate/relay.h"

#include "base/memory.h"
#include "model/network/network.h"
#include "mpi/p2p/costs.h"
#include "mpi/work/work.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    SHORTEST_HISTORY = 4
};

struct runner {
    struct runner *before, *after; /* in the ring, or NULL if on another host */
    int round;                     /* the latest that it has begun; -1 before the first */
    unsigned mask;
    double *postings; /* the dates of its messages, by round modulo `mask` + 1 */
    struct transfer_costs costs;
    double passage;           /* of a message within its host */
    double packing;           /* of a message, and its unpacking too */
    struct schedule **paused; /* while it waits for us, its seat */
    struct runner *next_due;
    bool is_due, is_done;
};

struct relay {
    const struct outline *outline;
    int first_round;
    bool is_two_way, is_running;
    struct runner *due; /* those that may be able to go on */
    struct runner runners[];
};

static struct rank *member(const struct relay *relay, int rank)
{
    return rank_at(group_process(relay->outline->terrain.group, rank));
}

struct relay *relay_create(const struct outline *outline, int first_round)
{
    int ranks = outline->ranks;
    struct relay *relay = allocate_zeroed(1, sizeof *relay + ranks * sizeof(struct runner));

    *relay = (struct relay){outline, first_round,
                            .is_two_way = outline->pattern.shape == WITH_NEIGHBOURS};
    for (int rank = 0; rank < ranks; rank++) {
        struct runner *runner = &relay->runners[rank];
        struct rank *self = member(relay, rank);
        uint32_t host = self->process.cpu->host;
        struct route_times loop = network_route_times(host, host, (double)outline->message_bytes);
        int next = (rank + 1) % ranks;

        runner->round = -1;
        runner->mask = SHORTEST_HISTORY - 1;
        runner->postings = allocate(SHORTEST_HISTORY, sizeof(double));
        runner->costs = transfer_costs(self, self, outline->message_bytes);
        runner->passage = loop.wait + loop.drain;
        if (member(relay, next)->process.cpu->host == host) {
            runner->after = &relay->runners[next];
            relay->runners[next].before = runner;
        }
    }
    return relay;
}

void relay_destroy(struct relay *relay)
{
    for (int rank = 0; rank < relay->outline->ranks; rank++)
        free(relay->runners[rank].postings);
    free(relay);
}

static double posting_of(const struct runner *runner, int round)
{
    return runner->postings[(unsigned)round & runner->mask];
}

/* A rank that sends eagerly may be any number of rounds ahead of the next. */
static COLD void lengthen_history(struct runner *runner)
{
    size_t length = runner->mask + 1;

    runner->postings = reallocate(runner->postings, 2 * length, sizeof(double));
    memcpy(runner->postings + length, runner->postings, length * sizeof(double));
    runner->mask = 2 * runner->mask + 1;
}

static void make_due(struct relay *relay, struct runner *runner)
{
    if (!runner || runner->is_due || !runner->paused)
        return;
    runner->is_due = true;
    runner->next_due = relay->due;
    relay->due = runner;
}

static void begin_round(struct relay *relay, struct runner *runner, int round, double date)
{
    if (runner->after && round - MAX(runner->after->round, relay->first_round) > (int)runner->mask)
        lengthen_history(runner);
    runner->round = round;
    runner->postings[(unsigned)round & runner->mask] =
        date + runner->packing + runner->costs.sender;
    if (relay->is_two_way || runner->costs.holds_sender)
        make_due(relay, runner->before);
    make_due(relay, runner->after);
}

static double arrival(const struct runner *runner, double sent, double expected)
{
    double leg = runner->costs.handshake_leg;

    return runner->passage + (runner->costs.is_eager ? sent : MAX(sent + leg, expected) + leg);
}

/* 1 or -1. */
static int side_of_receiver(const struct relay *relay, const struct runner *runner)
{
    struct team team = {.rank = (int)(runner - relay->runners)};

    return relay->is_two_way ? facing(&team, runner->round) : 1;
}

/* Brings the date past the round's messages within the host. False if a peer has yet to post. */
static ALWAYS_INLINE bool end_round(const struct relay *relay, const struct runner *runner,
                                    double *date)
{
    const struct runner *to = side_of_receiver(relay, runner) > 0 ? runner->after : runner->before;
    const struct runner *from = relay->is_two_way ? to : runner->before;
    int round = runner->round;
    double own = posting_of(runner, round);

    if (!runner->costs.holds_sender)
        to = NULL;
    if ((from && from->round < round) || (to && to->round < round))
        return false;
    *date = MAX(*date, own);
    if (from)
        *date = MAX(*date, arrival(runner, posting_of(from, round), own)) + runner->costs.receiver;
    if (to)
        *date = MAX(*date, arrival(runner, own, posting_of(to, round)));
    *date += runner->packing;
    return true;
}

static bool is_inner(const struct runner *runner)
{
    return runner->before && runner->after;
}

static void resume(struct runner *runner, double date)
{
    struct schedule *schedule = *runner->paused;

    runner->paused = NULL;
    if (!schedule)
        return;
    schedule->waiter.clock = MAX(schedule->waiter.clock, date);
    schedule_resume(schedule);
}

/* An inner rank goes as far as it can. One at the edge of its host has a schedule to do that. */
static void go_on(struct relay *relay, struct runner *runner)
{
    for (double date = 0; end_round(relay, runner, &date);) {
        if (!is_inner(runner)) {
            resume(runner, 0);
            return;
        }
        if (runner->round + 1 == relay->outline->true_rounds) {
            runner->is_done = true;
            resume(runner, date);
            return;
        }
        begin_round(relay, runner, runner->round + 1, date);
    }
}

static void run_all_due(struct relay *relay)
{
    /* A schedule that is resumed comes back here. */
    if (relay->is_running)
        return;
    relay->is_running = true;
    while (relay->due) {
        struct runner *runner = relay->due;

        relay->due = runner->next_due;
        runner->is_due = false;
        go_on(relay, runner);
    }
    relay->is_running = false;
}

static void pause_for_peers(struct runner *runner, struct schedule *schedule,
                            const struct task *task)
{
    round_pause(schedule, task);
    runner->paused = schedule->seat;
}

static void post_between_hosts(const struct relay *relay, const struct runner *runner,
                               struct schedule *schedule, const struct task *task)
{
    const struct team *team = &task->team;
    MPI_Count bytes = relay->outline->message_bytes;
    int to_side = side_of_receiver(relay, runner);
    int from_side = relay->is_two_way ? to_side : -1;

    schedule->waiter.clock += runner->packing;
    if (to_side > 0 ? runner->after : runner->before)
        schedule->waiter.clock += runner->costs.sender;
    else
        round_isend_in_bulk(schedule, task, team->rank, team_wrap(team, team->rank + to_side),
                            bytes, &one_message);
    if (!(from_side > 0 ? runner->after : runner->before))
        round_receive_in_bulk(schedule, task, team_wrap(team, team->rank + from_side), bytes);
}

static void enter(struct relay *relay, struct runner *runner, struct schedule *schedule,
                  const struct task *task)
{
    const struct outline *outline = relay->outline;
    struct buffer block = recv_block(task, task->team.rank);

    if (schedule->charges_work)
        runner->packing = work_of_packing(schedule->request.owner, &block, outline->block_bytes) *
                          (double)outline->message_bytes / (double)outline->block_bytes;
    begin_round(relay, runner, relay->first_round, schedule->waiter.clock);
}

bool relay_round(struct relay *relay, struct schedule *schedule, const struct task *task)
{
    struct runner *runner = &relay->runners[task->team.rank];

    if (runner->is_done)
        return false;
    if (runner->round < 0) {
        enter(relay, runner, schedule, task);
    } else if (!end_round(relay, runner, &schedule->waiter.clock)) {
        pause_for_peers(runner, schedule, task);
        return true;
    } else if (runner->round + 1 == relay->outline->true_rounds) {
        return false;
    } else {
        begin_round(relay, runner, runner->round + 1, schedule->waiter.clock);
    }
    if (is_inner(runner)) {
        pause_for_peers(runner, schedule, task);
        make_due(relay, runner);
    } else {
        post_between_hosts(relay, runner, schedule, task);
    }
    run_all_due(relay);
    return true;
}
