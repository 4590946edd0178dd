#include "observe/report/bins.h"

#include "base/memory.h"
#include "observe/analysis/series.h"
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
static struct series (*rows)[SHARES];

void bins_start(void)
{
    rows = allocate_zeroed(MOST_ROWS, sizeof *rows);
    for (int row = 0; row < MOST_ROWS; row++)
        for (int share = 0; share < SHARES; share++)
            rows[row][share].count = BINS;
}

static int row_of(int rank)
{
    for (; (process_count() - 1) >> row_shift >= MOST_ROWS; row_shift++)
        for (int row = 1; row < MOST_ROWS; row++)
            for (int share = 0; share < SHARES; share++)
                series_absorb(&rows[row / 2][share], &rows[row][share]);
    return rank >> row_shift;
}

static void spend(int rank, enum share share, double start, double end)
{
    series_add(&rows[row_of(rank)][share], start, end, end - start);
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

static void write_percentages(const char *key, struct series *series, double seconds, int ranks)
{
    series_reach(series, seconds);
    stream_open(key, '[');
    for (size_t i = 0; (double)i * series->width < seconds; i++) {
        double span = fmin(series->width, seconds - (double)i * series->width);
        stream_integer(lrint(PERCENT * series->bins[i] / (span * ranks)));
    }
    stream_close(']');
}

void bins_write(double seconds)
{
    static const char *const keys[SHARES] = {"computing", "waiting", "in_mpi"};
    int rank_count = (int)process_count();

    stream_open("rows", '[');
    for (int row = 0; row <= row_of(rank_count - 1); row++) {
        int ranks = MIN(1 << row_shift, rank_count - (row << row_shift));

        stream_open(NULL, '{');
        for (int share = 0; share < SHARES; share++)
            write_percentages(keys[share], &rows[row][share], seconds, ranks);
        stream_close('}');
    }
    stream_close(']');
    stream_members(json.pack("{si sf}", "ranks_per_row", 1 << row_shift, "bin_seconds",
                             series_width(BINS, seconds)));
}
