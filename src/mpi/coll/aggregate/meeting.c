#include "mpi/coll/aggregate/meeting.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "mpi/coll/aggregate/relay.h"
#include "settings/settings.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    NO_ROUND = INT_MAX
};

/* Dates this close, as a share of either, differ only by rounding. */
static const double SAME_DATE = 1e-12;

struct seat {
    struct schedule *schedule; /* NULL before it has joined, and once it has gone */
    const struct task *task;
    MPI_Count block_bytes;
    double entered; /* the aggregate */
    bool is_ready;
};

/* Holds a run of ranks until the latest of their dates. */
struct gate {
    struct event opening;
    struct meeting *meeting;
    int first, size, missing;
    double date;
};

struct meeting_key {
    unsigned context;
    int tag, number, first_process;
};

struct meeting {
    int ranks, joined, ready, gone;
    struct terrain terrain;
    struct pattern pattern;
    bool awaits_readiness; /* it runs single messages until all are ready */
    int latest_round;      /* of single messages, that any rank has begun */
    int first_bulk_round;
    double first_ready, last_ready; /* dates */
    struct outline outline;
    struct relay *relay; /* or NULL */
    struct gate *entrances, *exits;
    struct seat seats[];
};

/* Those that some rank has yet to join. */
static struct map open_meetings;

/* Ranks that come out of step stay so, which lets the latency of some pass while others drain. */
static void stagger_starts(const struct gate *gate)
{
    const struct seat *seats = &gate->meeting->seats[gate->first];
    double earliest = gate->date;

    for (int i = 0; i < gate->size; i++)
        earliest = fmin(earliest, seats[i].entered);
    if (gate->date - earliest <= SAME_DATE * gate->date && !gate->meeting->outline.staggers_anyway)
        return;
    for (int i = 0; i < gate->size; i++) {
        if (seats[i].schedule)
            seats[i].schedule->waiter.clock =
                gate->date + gate->meeting->outline.stagger * fmod(i * GOLDEN_SECTION, 1);
    }
}

/* The last of all to leave frees the seats and the gates. */
static void release(const struct gate *gate)
{
    const struct seat *seat = &gate->meeting->seats[gate->first];

    for (const struct seat *end = seat + gate->size; seat < end; seat++) {
        if (seat->schedule)
            schedule_resume(seat->schedule);
    }
}

static void on_entrance_due(struct event *event)
{
    const struct gate *gate = CONTAINER_OF(event, struct gate, opening);

    if (gate->meeting->outline.stagger > 0)
        stagger_starts(gate);
    release(gate);
}

static void on_exit_due(struct event *event)
{
    release(CONTAINER_OF(event, struct gate, opening));
}

static void come_to(struct gate *gate, double date, void (*on_due)(struct event *event))
{
    gate->date = fmax(gate->date, date);
    if (--gate->missing == 0)
        event_schedule(&gate->opening, gate->date, on_due);
}

/* One for each cohort. Each also waits for `others` that are not among its ranks. */
static struct gate *create_gates(struct meeting *meeting, int others)
{
    int cohort = meeting->outline.cohort;
    struct gate *gates = allocate(howmany(meeting->ranks, cohort), sizeof *gates);

    for (int first = 0; first < meeting->ranks; first += cohort) {
        int size = MIN(cohort, meeting->ranks - first);

        gates[first / cohort] = (struct gate){
            .meeting = meeting, .first = first, .size = size, .missing = size + others};
    }
    return gates;
}

static void explain_doubt(const struct meeting *meeting, const char *doubt)
{
    static bool has_explained;

    if (has_explained)
        return;
    has_explained = true;
    say("orrery: note: a collective on %d ranks is timed message by message, which is slow, as %s. "
        "--cfg=orrery/coll-aggregate:yes is faster, but may be off by more than 2%%",
        meeting->ranks, doubt);
}

static void take_over_at(struct meeting *meeting, int round)
{
    const struct outline *outline = &meeting->outline;
    const char *doubt = outline->doubt;

    if (round > outline->true_rounds / 2)
        return;
    if (!doubt && meeting->last_ready * (1 - SAME_DATE) - meeting->first_ready > outline->most_skew)
        doubt = "its ranks come too far apart";
    if (doubt && settings.aggregation != AGGREGATE_ALWAYS) {
        explain_doubt(meeting, doubt);
        return;
    }
    /* Neighbours first swap half as much as later. */
    if (outline->is_relayed && outline->pattern.shape == WITH_NEIGHBOURS)
        round = MAX(round, 1);
    if (outline->is_relayed)
        meeting->relay = relay_create(outline, round);
    meeting->first_bulk_round = round;
    meeting->entrances = create_gates(meeting, 0);
    meeting->exits = create_gates(meeting, 1);
}

/* Its rounds then follow its polls, which no sample of rounds can. */
static bool needs_attention(const struct meeting *meeting, const struct schedule *schedule)
{
    return !schedule->is_blocking && meeting->terrain.progress >= PROGRESS_BY_CORE &&
           !has_one_round(&meeting->pattern);
}

static struct meeting *create_meeting(const struct schedule *schedule, const struct task *task,
                                      const struct pattern *pattern, MPI_Count block_bytes)
{
    int ranks = task->team.size;
    struct meeting *meeting = allocate_zeroed(1, sizeof *meeting + ranks * sizeof(struct seat));

    meeting->ranks = ranks;
    meeting->terrain = terrain_of(group_hold(schedule->comm->group));
    meeting->pattern = *pattern;
    meeting->latest_round = -1;
    meeting->first_bulk_round = NO_ROUND;
    meeting->first_ready = INFINITY;
    if (!outline_draw(&meeting->outline, pattern, &meeting->terrain, block_bytes))
        return meeting;

    /* In an Alltoallv, no rank knows the counts of the others. */
    bool may_be_irregular = pattern->source == FROM_BLOCK_FOR_PEER && task->recv.list;
    bool minds_skew =
        meeting->outline.most_skew < INFINITY && settings.aggregation != AGGREGATE_ALWAYS;
    meeting->awaits_readiness =
        may_be_irregular || minds_skew || needs_attention(meeting, schedule);
    if (!meeting->awaits_readiness)
        take_over_at(meeting, 0);
    return meeting;
}

struct meeting *meeting_join(struct schedule *schedule, const struct task *task,
                             const struct pattern *pattern, MPI_Count block_bytes)
{
    const struct comm *comm = schedule->comm;
    struct meeting_key key = {schedule->context, schedule->tag, schedule->meetings_begun++,
                              group_process(comm->group, 0)};
    void **slot = map_slot(&open_meetings, &key, sizeof key);

    if (!*slot)
        *slot = create_meeting(schedule, task, pattern, block_bytes);

    struct meeting *meeting = *slot;
    struct seat *seat = &meeting->seats[comm->rank];
    *seat = (struct seat){.schedule = schedule, .task = task, .block_bytes = block_bytes};
    schedule->seat = &seat->schedule;
    if (++meeting->joined == meeting->ranks)
        map_remove(&open_meetings, &key, sizeof key);
    return meeting;
}

void meeting_leave(struct meeting *meeting, struct schedule *schedule)
{
    *schedule->seat = NULL;
    schedule->seat = NULL;
    if (++meeting->gone < meeting->ranks)
        return;
    if (meeting->relay)
        relay_destroy(meeting->relay);
    group_release(meeting->terrain.group);
    free(meeting->entrances);
    free(meeting->exits);
    free(meeting);
}

static bool is_all_folded(const struct blocks *blocks, int count)
{
    if (!blocks->list) {
        struct buffer whole = blocks_span(blocks, count, 0, count);
        return buffer_is_folded(&whole);
    }
    for (int i = 0; i < count; i++) {
        struct buffer block = block_list_at(blocks->list, i);
        if (!buffer_is_folded(&block))
            return false;
    }
    return true;
}

static void fill_blocks(const struct meeting *meeting, int rank)
{
    const struct seat *to = &meeting->seats[rank];

    for (int peer = 0; peer < meeting->ranks; peer++) {
        const struct seat *from = &meeting->seats[peer];
        struct buffer block = block_meant_for(&meeting->pattern, from->task, rank);
        struct buffer room = recv_block(to->task, peer);

        if (peer != rank || meeting->pattern.source == FROM_BLOCK_FOR_PEER)
            buffer_copy(to->schedule->request.owner, &room, from->schedule->request.owner, &block,
                        MIN(from->block_bytes, to->block_bytes));
    }
}

/* No rank has its buffers back yet, so each block goes straight to its place. */
static void move_data(const struct meeting *meeting)
{
    MPI_Count largest = 0;

    for (int rank = 0; rank < meeting->ranks; rank++)
        largest = MAX(largest, meeting->seats[rank].block_bytes);
    for (int rank = 0; rank < meeting->ranks; rank++) {
        const struct seat *seat = &meeting->seats[rank];

        seat->schedule->was_truncated |= seat->block_bytes < largest;
        if (!is_all_folded(&seat->task->recv, meeting->ranks))
            fill_blocks(meeting, rank);
    }
}

static bool has_like_blocks(const struct meeting *meeting)
{
    for (int rank = 0; rank < meeting->ranks; rank++) {
        if (meeting->seats[rank].block_bytes != meeting->seats[0].block_bytes)
            return false;
    }
    return true;
}

static void on_all_ready(struct meeting *meeting)
{
    if (meeting->awaits_readiness && has_like_blocks(meeting))
        take_over_at(meeting, meeting->latest_round + 1);
    if (meeting->first_bulk_round == NO_ROUND)
        return;
    move_data(meeting);
    for (int i = 0; i < howmany(meeting->ranks, meeting->outline.cohort); i++)
        come_to(&meeting->exits[i], meeting->last_ready, on_exit_due);
}

static void note_ready(struct meeting *meeting, struct seat *seat)
{
    double date = seat->schedule->waiter.clock;

    seat->is_ready = true;
    meeting->first_ready = fmin(meeting->first_ready, date);
    meeting->last_ready = fmax(meeting->last_ready, date);
    if (++meeting->ready == meeting->ranks)
        on_all_ready(meeting);
}

const struct outline *meeting_takes_over(struct meeting *meeting, const struct schedule *schedule,
                                         int round)
{
    struct seat *seat = &meeting->seats[schedule->comm->rank];
    bool is_awaited = schedule->request.waiter != NULL;

    if (!seat->is_ready && (is_awaited || !needs_attention(meeting, schedule)))
        note_ready(meeting, seat);
    meeting->latest_round = MAX(meeting->latest_round, round);
    if (round != meeting->first_bulk_round)
        return NULL;
    seat->entered = schedule->waiter.clock;
    return &meeting->outline;
}

struct relay *meeting_relay(const struct meeting *meeting)
{
    return meeting->relay;
}

void meeting_await_start(struct meeting *meeting, struct schedule *schedule)
{
    int rank = schedule->comm->rank;

    round_pause(schedule, meeting->seats[rank].task);
    come_to(&meeting->entrances[rank / meeting->outline.cohort], schedule->waiter.clock,
            on_entrance_due);
}

void meeting_await_end(struct meeting *meeting, struct schedule *schedule)
{
    int rank = schedule->comm->rank;

    round_pause(schedule, meeting->seats[rank].task);
    come_to(&meeting->exits[rank / meeting->outline.cohort], schedule->waiter.clock, on_exit_due);
}
