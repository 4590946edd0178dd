#include "observe/report/bins.h"

#include "observe/analysis/series.h"
#include "observe/analysis/state.h"
#include "observe/files/json_stream.h"

#include <math.h>
#include <sys/param.h>

enum {
    MOST_ROWS = 512,
    BINS = 512,
    PERCENT = 100
};

enum share {
    SHARE_COMPUTING,
    SHARE_WAITING,
    SHARE_IN_MPI,
    SHARES
};

/* A row stands for 2 to this power of ranks. Spawned ones may raise it. */
static int row_shift;
static struct series series;

static size_t line_of(int row, enum share share)
{
    return (size_t)row * SHARES + share;
}

void bins_start(void)
{
    series = series_create(BINS);
    series_make_lines(&series, (size_t)MOST_ROWS * SHARES);
}

static int row_of(int rank)
{
    for (; (analysis.rank_count - 1) >> row_shift >= MOST_ROWS; row_shift++)
        for (int row = 1; row < MOST_ROWS; row++)
            for (int share = 0; share < SHARES; share++)
                series_move(&series, line_of(row, share), line_of(row / 2, share));
    return rank >> row_shift;
}

static void spend(int rank, enum share share, double start, double end)
{
    if (end <= start)
        return;

    struct spread_amount seconds = series_spread(&series, start, end, end - start);
    series_add(&series, line_of(row_of(rank), share), &seconds);
}

void bins_add_burst(const struct burst_record *burst)
{
    spend(burst->rank, burst->is_in_loop ? SHARE_WAITING : SHARE_COMPUTING, burst->start,
          burst->end);
}

void bins_add_call(const struct call_record *call)
{
    double end_of_wait = call->polls ? call->end : call->start + call->waited;

    spend(call->rank, SHARE_WAITING, call->start, end_of_wait);
    spend(call->rank, SHARE_IN_MPI, end_of_wait, call->end);
}

static void write_percentages(const char *key, size_t line, double seconds, int ranks)
{
    stream_open(key, '[');
    for (size_t i = 0; (double)i * series.width < seconds; i++) {
        double span = fmin(series.width, seconds - (double)i * series.width);
        stream_integer(lrint(PERCENT * series.bins[i][line] / (span * ranks)));
    }
    stream_close(']');
}

void bins_write(double seconds)
{
    static const char *const keys[SHARES] = {"computing", "waiting", "in_mpi"};
    int rank_count = (int)analysis.rank_count;

    series_reach(&series, seconds);
    series_settle(&series);
    stream_open("rows", '[');
    for (int row = 0; row <= row_of(rank_count - 1); row++) {
        int ranks = MIN(1 << row_shift, rank_count - (row << row_shift));

        stream_open(NULL, '{');
        for (int share = 0; share < SHARES; share++)
            write_percentages(keys[share], line_of(row, share), seconds, ranks);
        stream_close('}');
    }
    stream_close(']');
    stream_members(
        json.pack("{si sf}", "ranks_per_row", 1 << row_shift, "bin_seconds", series.width));
}
