#include "observe/report/timeline.h"

#include "base/map.h"
#include "base/memory.h"
#include "observe/analysis/records.h"
#include "observe/analysis/series.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_ROWS = 256,
    BINS_IN_ALL = 1 << 18,
    MOST_BINS = 4096,
    MOST_INTERVALS = 120000,
    MOST_MESSAGES = 40000,
    PERCENT = 100
};

enum share {
    SHARE_COMPUTING,
    SHARE_WAITING,
    SHARE_IN_MPI,
    SHARES
};

struct interval {
    int rank;
    double start, end, waited;
    const struct region *region; /* of a burst */
    const struct site *site;     /* of a call */
};

struct traffic {
    double bytes, messages;
};

/* A row stands for this many ranks. Spawned ones may double it. */
static int ranks_per_row = 1;
static struct series (*rows)[SHARES];
static struct traffic (*matrix)[MOST_ROWS];

/* NULL once there are too many to keep. */
static struct interval *intervals;
static size_t interval_count;

/* A sample, which is thinned by half whenever it is full. */
static struct message_record *messages;
static size_t message_count;
static uint64_t messages_seen, sample_period = 1;

static void halve_rows(void)
{
    ranks_per_row *= 2;
    for (int row = 0; row < MOST_ROWS; row++) {
        for (int share = 0; row > 0 && share < SHARES; share++)
            series_absorb(&rows[row / 2][share], &rows[row][share]);
        for (int column = 0; column < MOST_ROWS; column++) {
            struct traffic moved = matrix[row][column];
            matrix[row][column] = (struct traffic){0};
            matrix[row / 2][column / 2].bytes += moved.bytes;
            matrix[row / 2][column / 2].messages += moved.messages;
        }
    }
}

static int row_of(int rank)
{
    while ((process_count() - 1) / (size_t)ranks_per_row >= MOST_ROWS)
        halve_rows();
    return rank / ranks_per_row;
}

static void spend(int rank, enum share share, double start, double end)
{
    series_add(&rows[row_of(rank)][share], start, end, end - start);
}

static void keep(struct interval interval)
{
    if (interval_count == MOST_INTERVALS) {
        free(intervals);
        intervals = NULL;
    }
    if (intervals && interval.end > interval.start)
        intervals[interval_count++] = interval;
}

static void on_burst(const struct burst_record *burst)
{
    spend(burst->rank, SHARE_COMPUTING, burst->start, burst->end);
    keep((struct interval){burst->rank, burst->start, burst->end, .region = burst->region});
}

static void on_call(const struct call_record *call)
{
    spend(call->rank, SHARE_WAITING, call->start, call->start + call->waited);
    spend(call->rank, SHARE_IN_MPI, call->start + call->waited, call->end);
    keep((struct interval){call->rank, call->start, call->end, call->waited, .site = call->site});
}

/* By a hash, as every n-th message would follow the program's own period. */
static bool is_sampled(const struct message_record *message)
{
    return hash_word(message->send_order) % sample_period == 0;
}

static void thin_sample(void)
{
    size_t kept = 0;

    sample_period *= 2;
    for (size_t i = 0; i < message_count; i++) {
        if (is_sampled(&messages[i]))
            messages[kept++] = messages[i];
    }
    message_count = kept;
}

static void on_message(const struct message_record *message)
{
    struct traffic *traffic = &matrix[row_of(message->from)][row_of(message->to)];

    traffic->bytes += message->bytes;
    traffic->messages++;
    messages_seen++;
    while (message_count == MOST_MESSAGES)
        thin_sample();
    if (is_sampled(message))
        messages[message_count++] = *message;
}

void timeline_start(void)
{
    static struct listener listener = {.burst = on_burst, .call = on_call, .message = on_message};
    size_t bins = MOST_BINS;

    while (bins * MIN(process_count(), (size_t)MOST_ROWS) > BINS_IN_ALL)
        bins /= 2;
    rows = allocate_zeroed(MOST_ROWS, sizeof *rows);
    matrix = allocate_zeroed(MOST_ROWS, sizeof *matrix);
    intervals = allocate(MOST_INTERVALS, sizeof *intervals);
    messages = allocate(MOST_MESSAGES, sizeof *messages);
    for (int row = 0; row < MOST_ROWS; row++) {
        for (int share = 0; share < SHARES; share++)
            rows[row][share].count = bins;
    }
    listeners_add(&listener);
}

static json_t *percentages(struct series *series, double seconds, int ranks)
{
    json_t *list = json.array();

    series_reach(series, seconds);
    for (size_t i = 0; series->bins && (double)i * series->width < seconds; i++) {
        double span = fmin(series->width, seconds - (double)i * series->width);
        json.append(list, json.pack("i", (int)lround(PERCENT * series->bins[i] / (span * ranks))));
    }
    return list;
}

static json_t *rows_json(const struct results *results)
{
    json_t *list = json.array();

    for (int row = 0; row <= row_of(results->rank_count - 1); row++) {
        int ranks = MIN(ranks_per_row, results->rank_count - row * ranks_per_row);
        json.append(
            list,
            json.pack("{so so so}", "computing",
                      percentages(&rows[row][SHARE_COMPUTING], results->seconds, ranks), "waiting",
                      percentages(&rows[row][SHARE_WAITING], results->seconds, ranks), "in_mpi",
                      percentages(&rows[row][SHARE_IN_MPI], results->seconds, ranks)));
    }
    return list;
}

static json_t *intervals_json(bool of_calls)
{
    json_t *list = json.array();

    for (const struct interval *each = intervals; each < intervals + interval_count; each++) {
        if (of_calls && each->site)
            json.append(list, json.pack("[iffif]", each->rank, each->start, each->end,
                                        (int)each->site->kept->number, each->waited));
        else if (!of_calls && each->region)
            json.append(list, json.pack("[iffi]", each->rank, each->start, each->end,
                                        (int)each->region->kept->number));
    }
    return list;
}

static json_t *messages_json(void)
{
    json_t *list = json.array();

    for (const struct message_record *each = messages; each < messages + message_count; each++)
        json.append(list, json.pack("[iiffIb]", each->from, each->to, each->sent, each->arrival,
                                    (json_int_t)each->bytes, each->is_internal));
    return list;
}

json_t *timeline_json(const struct results *results)
{
    json_t *all_rows = rows_json(results);
    bool is_exact = intervals && ranks_per_row == 1;

    return json.pack("{si sf so so? so? so sI}", "ranks_per_row", ranks_per_row, "bin_seconds",
                     series_width(rows[0][0].count, results->seconds), "rows", all_rows, "bursts",
                     is_exact ? intervals_json(false) : NULL, "calls",
                     is_exact ? intervals_json(true) : NULL, "messages", messages_json(),
                     "message_count", (json_int_t)messages_seen);
}

json_t *matrix_json(const struct results *results)
{
    int size = row_of(results->rank_count - 1) + 1;
    json_t *cells = json.array();

    for (int from = 0; from < size; from++) {
        for (int to = 0; to < size; to++) {
            const struct traffic *traffic = &matrix[from][to];
            if (traffic->messages > 0)
                json.append(cells, json.pack("[iiII]", from, to, (json_int_t)traffic->bytes,
                                             (json_int_t)traffic->messages));
        }
    }
    return json.pack("{si si so}", "ranks_per_row", ranks_per_row, "size", size, "cells", cells);
}
