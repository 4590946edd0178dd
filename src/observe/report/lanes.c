#include "observe/report/lanes.h"

#include "base/memory.h"
#include "observe/analysis/state.h"
#include "observe/analysis/wording.h"
#include "observe/files/json_stream.h"

#include <math.h>
#include <sys/param.h>

enum {
    FEWEST_PER_LANE = 128,
    MOST_FUSED_PER_LANE = 4096,
    FEWEST_STRETCHES = 1 << 16,
    MOST_STRETCHES = 1 << 18,
    EXCERPT_IN_ALL = 1 << 12,
    SHORTEST_EXCERPT = 12,
    LONGEST_EXCERPT = 512,
    STRETCHES_PER_SHEET = 8,
    MOST_THREADS = 4096,
    PER_MILLE = 1000
};

/* A call, or a loop of polls. */
struct brief_call {
    const struct site *site; /* NULL for none, and in a wait for a thread */
    double waited;
    float seconds;
    int late_rank;
    unsigned late_thread;
    unsigned char wait_kind;
    bool is_loop;
};

/* A burst, a call, or several in a row. Of those it has the longest of each. */
struct stretch {
    double start, end;
    double computing, waiting;
    const struct region *region; /* NULL for none */
    struct brief_call call;
    float longest_burst;
    uint32_t calls;
    bool is_fused, is_in_excerpt;
};

/* A lane grows by sheets from the pool, which spares copies and page faults. */
struct sheet {
    struct sheet *next;
    struct stretch stretches[STRETCHES_PER_SHEET];
};

struct cursor {
    struct sheet **next_sheet;
    struct stretch *next, *end_of_sheet;
};

struct lane {
    struct cursor cursor; /* past the last stretch */
    size_t count;
    double cell_end; /* short stretches that start before this join the last */
    double next_excerpt;
    int left_in_excerpt;
    bool is_in_loop;
    int rank;
    unsigned thread;
    struct sheet *first_sheet;
    struct stretch loop; /* of polls, while it goes on */
    const struct site *unfinished;
    double unfinished_since;
};

static struct roster lanes, lanes_of_ranks;
static struct word_map lanes_of_threads;
static size_t stretch_count, stretch_limit = FEWEST_STRETCHES;
static double latest_date;

/* Seconds, and a power of two. It is 0 while all is kept. */
static double grain;

static struct cursor start_of(struct lane *lane)
{
    return (struct cursor){.next_sheet = &lane->first_sheet};
}

static void turn_sheet(struct cursor *cursor)
{
    struct sheet *sheet = *cursor->next_sheet;

    if (!sheet) {
        sheet = *cursor->next_sheet = analysis_take(sizeof *sheet);
        sheet->next = NULL;
    }
    *cursor =
        (struct cursor){&sheet->next, sheet->stretches, sheet->stretches + STRETCHES_PER_SHEET};
    PREFETCH(sheet->next);
}

/* Past the lane's end, it makes room. */
static inline struct stretch *next_stretch(struct cursor *cursor)
{
    if (cursor->next == cursor->end_of_sheet)
        turn_sheet(cursor);
    return cursor->next++;
}

static struct lane *add_lane(int rank, unsigned thread)
{
    struct lane *lane = roster_add(&lanes, analysis_item_create(sizeof *lane));

    *lane = (struct lane){.cursor = start_of(lane), .rank = rank, .thread = thread};
    return lane;
}

static COLD struct lane *find_lane(int rank, unsigned thread)
{
    uint64_t key = (uint64_t)rank << 32 | thread;

    while (lanes_of_ranks.count < analysis.rank_count)
        roster_add(&lanes_of_ranks, add_lane((int)lanes_of_ranks.count, 0));
    if (thread == 0)
        return lanes_of_ranks.items[rank];
    if (!word_map_get(&lanes_of_threads, key) && lanes_of_threads.count < MOST_THREADS)
        *word_map_slot(&lanes_of_threads, key) = add_lane(rank, thread);
    return word_map_get(&lanes_of_threads, key);
}

/* NULL for one thread too many. */
static struct lane *lane_of(int rank, unsigned thread)
{
    bool is_known = thread == 0 && (size_t)rank < lanes_of_ranks.count;

    return is_known ? lanes_of_ranks.items[rank] : find_lane(rank, thread);
}

static double power_of_two_under(double number)
{
    return number > 0 ? ldexp(1, ilogb(number)) : 0;
}

/* They start at powers of two, on which ranks agree though they run ahead of each other. */
double lanes_first_excerpt(void)
{
    return power_of_two_under(latest_date) / 2;
}

static ALWAYS_INLINE void fuse(struct stretch *stretch, const struct stretch *next)
{
    stretch->is_fused = true;
    stretch->end = next->end;
    stretch->computing += next->computing;
    stretch->waiting += next->waiting;
    stretch->calls += MIN(next->calls, UINT32_MAX - stretch->calls);
    if (next->longest_burst > stretch->longest_burst) {
        stretch->longest_burst = next->longest_burst;
        stretch->region = next->region;
    }
    if (next->call.seconds > stretch->call.seconds)
        stretch->call = next->call;
}

static bool can_be_fused(const struct stretch *stretch)
{
    return !stretch->is_in_excerpt && (stretch->is_fused || stretch->end - stretch->start < grain);
}

static ALWAYS_INLINE void append(struct lane *lane, const struct stretch *stretch)
{
    bool is_short = can_be_fused(stretch);

    if (is_short && stretch->start < lane->cell_end) {
        fuse(lane->cursor.next - 1, stretch);
        return;
    }
    *next_stretch(&lane->cursor) = *stretch;
    lane->count++;
    lane->cell_end = is_short ? (floor(stretch->start / grain) + 1) * grain : 0;
    stretch_count++;
}

static void fuse_all(void)
{
    double first_excerpt = lanes_first_excerpt();

    stretch_count = 0;
    for (size_t index = 0; index < lanes.count; index++) {
        struct lane *lane = lanes.items[index];
        size_t count = lane->count;
        struct cursor reader = start_of(lane);

        lane->cursor = reader;
        lane->count = 0;
        lane->cell_end = 0;
        for (size_t i = 0; i < count; i++) {
            struct stretch stretch = *next_stretch(&reader);

            stretch.is_in_excerpt &= stretch.start >= first_excerpt;
            append(lane, &stretch);
        }
    }
}

static size_t most_stretches(void)
{
    size_t most = MIN(MAX(FEWEST_PER_LANE * lanes.count, FEWEST_STRETCHES), MOST_STRETCHES);

    if (grain > 0)
        most = MIN(most, MOST_FUSED_PER_LANE * lanes.count);
    return MAX(most, (size_t)4 * SHORTEST_EXCERPT * lanes.count);
}

static __attribute__((noinline)) void coarsen(void)
{
    stretch_limit = most_stretches();
    if (stretch_count < stretch_limit)
        return;

    /* With a finer grain, busy lanes would have too many cells, and the pass would be in vain. */
    grain = MAX(grain,
                power_of_two_under(latest_date * (double)lanes.count / (double)stretch_limit / 4));
    stretch_limit = most_stretches();
    do {
        grain *= 2;
        fuse_all();
    } while (stretch_count > stretch_limit / 4 * 3 && grain <= latest_date);
    stretch_limit = MAX(stretch_limit, stretch_count / 3 * 4);
}

static ALWAYS_INLINE void add(struct lane *lane, struct stretch *stretch)
{
    if (stretch->end <= stretch->start)
        return;
    if (UNLIKELY(stretch->start >= lane->next_excerpt)) {
        size_t length = MAX(EXCERPT_IN_ALL / MAX(lanes.count, (size_t)1), (size_t)SHORTEST_EXCERPT);

        lane->next_excerpt = 2 * power_of_two_under(stretch->start);
        lane->left_in_excerpt = (int)MIN(length, (size_t)LONGEST_EXCERPT);
    }
    stretch->is_in_excerpt = lane->left_in_excerpt > 0;
    lane->left_in_excerpt -= stretch->is_in_excerpt;
    latest_date = MAX(latest_date, stretch->end);
    append(lane, stretch);
    if (UNLIKELY(stretch_count >= stretch_limit))
        coarsen();
}

static void end_loop(struct lane *lane)
{
    struct stretch *loop = &lane->loop;

    loop->waiting = loop->call.waited = loop->end - loop->start;
    loop->call.seconds = (float)loop->waiting;
    add(lane, loop);
    lane->is_in_loop = false;
}

void lanes_add_burst(const struct burst_record *burst)
{
    struct lane *lane = lane_of(burst->rank, burst->thread);
    double seconds = burst->end - burst->start;

    if (!lane)
        return;
    if (UNLIKELY(lane->is_in_loop)) {
        if (burst->is_in_loop)
            return;
        end_loop(lane);
    }
    add(lane, &(struct stretch){.start = burst->start,
                                .end = burst->end,
                                .computing = seconds,
                                .region = burst->region,
                                .longest_burst = (float)seconds});
}

void lanes_add_call(const struct call_record *call)
{
    struct lane *lane = lane_of(call->rank, call->thread);
    struct stretch stretch = {.start = call->start,
                              .end = call->end,
                              .waiting = call->waited,
                              .call = {call->site, call->waited, (float)(call->end - call->start),
                                       call->late_rank, call->late_thread, call->wait_kind, false},
                              .calls = 1};

    if (!lane)
        return;
    if (UNLIKELY(lane->is_in_loop) && !(call->polls && call->continues_loop))
        end_loop(lane);
    if (UNLIKELY(call->is_unfinished)) {
        lane->unfinished = call->site;
        lane->unfinished_since = call->end;
    }
    if (!call->polls || (!call->is_in_vain && !call->continues_loop)) {
        add(lane, &stretch);
        return;
    }
    stretch.call.is_loop = true;
    if (lane->is_in_loop) {
        stretch.start = lane->loop.start;
        stretch.calls += MIN(lane->loop.calls, UINT32_MAX - 1);
    }
    lane->loop = stretch;
    lane->is_in_loop = true;
}

void lanes_add_pause(const struct pause_record *pause)
{
    struct lane *lane = lane_of(pause->rank, pause->thread);
    double seconds = pause->end - pause->start;

    if (!lane)
        return;
    if (lane->is_in_loop)
        end_loop(lane);
    add(lane, &(struct stretch){.start = pause->start,
                                .end = pause->end,
                                .waiting = seconds,
                                .call = {NULL, seconds, (float)seconds, pause->rank, pause->waker,
                                         THREAD_WAIT, false}});
}

bool lanes_are_in_excerpt(int rank)
{
    return lanes.count > 0 && lane_of(rank, 0)->left_in_excerpt > 0;
}

void lanes_write_number(int rank, unsigned thread)
{
    stream_integer(rank + (int64_t)thread * (int64_t)analysis.rank_count);
}

static void write_call(const struct brief_call *call)
{
    stream_integer(call->site ? (int64_t)call->site->kept->number : -1);
    stream_date(call->waited);
    lanes_write_number(call->late_rank, call->late_thread);
    stream_integer(call->wait_kind);
    stream_integer(call->is_loop);
}

static void write_stretch(const struct lane *lane, const struct stretch *stretch)
{
    double seconds = stretch->end - stretch->start;

    stream_open(NULL, '[');
    lanes_write_number(lane->rank, lane->thread);
    stream_date(stretch->start);
    stream_date(stretch->end);
    if (stretch->is_fused || !stretch->region)
        write_call(&stretch->call);
    if (stretch->is_fused || stretch->region)
        stream_integer(stretch->region ? (int64_t)stretch->region->kept->number : -1);
    if (stretch->is_fused) {
        stream_integer(stretch->calls);
        stream_integer(lrint(PER_MILLE * share_of(stretch->computing, seconds)));
        stream_integer(lrint(PER_MILLE * share_of(stretch->waiting, seconds)));
    }
    stream_close(']');
}

static void write_stretches(const char *key, bool are_fused, bool are_calls)
{
    stream_open(key, '[');
    for (size_t index = 0; index < lanes.count; index++) {
        struct lane *lane = lanes.items[index];
        struct cursor reader = start_of(lane);

        for (size_t i = 0; i < lane->count; i++) {
            const struct stretch *stretch = next_stretch(&reader);

            if (stretch->is_fused == are_fused && (are_fused || !stretch->region == are_calls))
                write_stretch(lane, stretch);
        }
    }
    stream_close(']');
}

void lanes_write(void)
{
    stream_open("unfinished", '[');
    for (size_t index = 0; index < lanes.count; index++) {
        struct lane *lane = lanes.items[index];

        if (lane->is_in_loop)
            end_loop(lane);
        if (!lane->unfinished)
            continue;
        stream_open(NULL, '[');
        lanes_write_number(lane->rank, lane->thread);
        stream_date(lane->unfinished_since);
        stream_integer((int64_t)lane->unfinished->kept->number);
        stream_close(']');
    }
    stream_close(']');
    write_stretches("bursts", false, false);
    write_stretches("calls", false, true);
    write_stretches("fused", true, false);
    stream_key("first_excerpt");
    stream_date(lanes_first_excerpt());
}
