#include "observe/report/pairs.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "observe/analysis/state.h"
#include "observe/files/json_stream.h"

#include <sys/param.h>

enum {
    MOST_ROWS = 256,
    MOST_PAIRS = 1 << 18,
    MOST_LISTED = 50,
    BATCH = 128
};

struct pair {
    int from, to;
    double bytes, messages;
};

struct cell {
    double bytes, messages;
    double heaviest; /* the bytes of one of its pairs */
};

static struct pair *pairs;
static size_t pair_count;
static struct word_map pair_of_ranks;

/* Messages are counted in batches, so that their misses of the cache overlap. */
static struct pair batch[BATCH];
static size_t batch_count;

/* The most that a pair may have sent before it was last forgotten. */
static double forgotten_bytes;

/* A row stands for 2 to this power of ranks. Spawned ones may raise it. */
static int row_shift;
static struct cell (*matrix)[MOST_ROWS];

static void add_to_cell(struct cell *cell, struct cell more)
{
    cell->bytes += more.bytes;
    cell->messages += more.messages;
    cell->heaviest = MAX(cell->heaviest, more.heaviest);
}

static void halve_matrix(void)
{
    for (int row = 0; row < MOST_ROWS; row++) {
        for (int column = 0; column < MOST_ROWS; column++) {
            struct cell moved = matrix[row][column];

            matrix[row][column] = (struct cell){0};
            add_to_cell(&matrix[row / 2][column / 2], moved);
        }
    }
}

static void fit_matrix(void)
{
    for (; (analysis.rank_count - 1) >> row_shift >= MOST_ROWS; row_shift++)
        if (matrix)
            halve_matrix();
    if (!matrix)
        matrix = reserve_touched(MOST_ROWS, sizeof *matrix);
}

static void move_to_matrix(const struct pair *pair)
{
    add_to_cell(&matrix[pair->from >> row_shift][pair->to >> row_shift],
                (struct cell){pair->bytes, pair->messages, pair->bytes});
}

static inline void **slot_of(int from, int to)
{
    return word_map_slot(&pair_of_ranks, ((uint64_t)from << 32 | (uint32_t)to) + 1);
}

/* Fewer than half can have more than twice the average. */
static COLD void forget_light_pairs(void)
{
    double total = 0;
    double heaviest_forgotten = 0;
    size_t kept = 0;

    for (size_t i = 0; i < pair_count; i++)
        total += pairs[i].bytes;
    fit_matrix();
    word_map_destroy(&pair_of_ranks);
    for (size_t i = 0; i < pair_count; i++) {
        if (pairs[i].bytes * (double)pair_count > 2 * total) {
            pairs[kept] = pairs[i];
            *slot_of(pairs[i].from, pairs[i].to) = &pairs[kept++];
        } else {
            heaviest_forgotten = MAX(heaviest_forgotten, pairs[i].bytes);
            move_to_matrix(&pairs[i]);
        }
    }
    pair_count = kept;
    forgotten_bytes += heaviest_forgotten;
}

static inline void count_in_pair(int from, int to, double bytes)
{
    if (UNLIKELY(pair_count == MOST_PAIRS))
        forget_light_pairs();

    void **slot = slot_of(from, to);
    if (!*slot) {
        if (!pairs)
            pairs = reserve_zeroed(MOST_PAIRS, sizeof *pairs);
        pairs[pair_count] = (struct pair){.from = from, .to = to};
        *slot = &pairs[pair_count++];
    }

    struct pair *pair = *slot;
    pair->bytes += bytes;
    pair->messages++;
}

static void count_batch(void)
{
    for (size_t i = 0; i < batch_count; i++)
        count_in_pair(batch[i].from, batch[i].to, batch[i].bytes);
    batch_count = 0;
}

void pairs_add(int from, int to, double bytes)
{
    batch[batch_count++] = (struct pair){.from = from, .to = to, .bytes = bytes};
    if (UNLIKELY(batch_count == BATCH))
        count_batch();
}

static bool outweighs(const struct pair *pair, const struct pair *other)
{
    if (pair->bytes != other->bytes)
        return pair->bytes > other->bytes;
    return pair->from != other->from ? pair->from < other->from : pair->to < other->to;
}

static void write_heaviest(void)
{
    const struct pair *heaviest[MOST_LISTED + 1];
    size_t count = 0;

    for (const struct pair *pair = pairs; pair_count > 0 && pair < pairs + pair_count; pair++) {
        size_t place = count;

        for (; place > 0 && outweighs(pair, heaviest[place - 1]); place--)
            heaviest[place] = heaviest[place - 1];
        heaviest[place] = pair;
        count += count < MOST_LISTED;
    }
    stream_open("heaviest_pairs", '[');
    for (size_t i = 0; i < count; i++) {
        stream_open(NULL, '{');
        stream_members(json.pack("{si si sI sI}", "from", heaviest[i]->from, "to", heaviest[i]->to,
                                 "bytes", (json_int_t)heaviest[i]->bytes, "messages",
                                 (json_int_t)heaviest[i]->messages));
        stream_close('}');
    }
    stream_close(']');
    stream_key("pair_error_bytes");
    stream_integer((int64_t)forgotten_bytes);
}

static void write_cell(int from, int to)
{
    const struct cell *cell = &matrix[from][to];

    stream_open(NULL, '[');
    stream_integer(from);
    stream_integer(to);
    stream_integer((int64_t)cell->bytes);
    stream_integer((int64_t)cell->messages);
    stream_integer((int64_t)cell->heaviest);
    stream_close(']');
}

void pairs_write(void)
{
    count_batch();
    write_heaviest();
    fit_matrix();
    for (size_t i = 0; i < pair_count; i++)
        move_to_matrix(&pairs[i]);

    int size = (int)((analysis.rank_count - 1) >> row_shift) + 1;
    stream_open("matrix", '{');
    stream_members(json.pack("{si si}", "ranks_per_row", 1 << row_shift, "size", size));
    stream_open("cells", '[');
    for (int from = 0; from < size; from++)
        for (int to = 0; to < size; to++)
            if (matrix[from][to].messages > 0)
                write_cell(from, to);
    stream_close(']');
    stream_close('}');
}
