#include "runtime/memory_watch.h"

#include "base/message.h"
#include "compute/pace/stopwatch.h"
#include "process/life.h"
#include "process/peak_memory.h"
#include "process/ticker.h"
#include "runtime/headroom.h"
#include "settings/settings.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#define MIB (1024.0 * 1024.0)
#define FASTEST_GROWTH 16e9 /* bytes in a second of CPU time */
#define LEAST_INTERVAL 0.002
#define LARGEST_RESERVE (256 * MIB)

enum {
    /* What is kept free is this part of the memory, up to LARGEST_RESERVE. */
    RESERVE_DIVISOR = 16,
    PAGE_TABLE_ENTRY = 8,
};

/* One burst can fill the memory. This counts CPU time, and so never interrupts a system call. */
static struct ticker ticker;
static double next_check; /* in real time */

static double spare(struct headroom room)
{
    return room.available - fmin(LARGEST_RESERVE, room.total / RESERVE_DIVISOR);
}

/* The next check comes before the job can have used up what is left. */
static void plan_check(struct headroom room)
{
    double interval = fmin(1, fmax(LEAST_INTERVAL, spare(room) / FASTEST_GROWTH));

    next_check = stopwatch_wall_time() + interval;
    ticker_plan(&ticker, interval);
}

static void check(const ucontext_t *registers)
{
    struct headroom room = headroom_measure("");

    (void)registers;
    /* A small job on a full machine is not the one that the kernel would kill. */
    if (spare(room) < 0 && job_peak_bytes() > room.available) {
        if (process_current)
            process_current->in_program = false;
        die("out of memory: the job has taken %.0f MiB, and only %.0f MiB are left. Use fewer "
            "ranks (-np), or fold large arrays with orrery sample, SMPI_SHARED_MALLOC or "
            "--cfg=smpi/auto-shared-malloc-thresh:BYTES",
            job_peak_bytes() / MIB, fmax(0, room.available) / MIB);
    }
    plan_check(room);
}

void memory_watch_look(void)
{
    if (stopwatch_wall_time() < next_check)
        return;
    ticker_plan(&ticker, 0);
    check(NULL);
}

static void refuse_if_too_many(size_t rank_count, struct headroom room)
{
    double page = getpagesize();
    double page_tables = fmin(page, (double)settings.stack_size / page * PAGE_TABLE_ENTRY);
    double least = (double)rank_count * (page + page_tables + sizeof(struct process));

    if (least > room.available)
        die("out of memory: %zu ranks need at least %.0f MiB to start, and %.0f MiB are available. "
            "Use fewer ranks (-np), or smaller stacks (--cfg=contexts/stack-size:KIB)",
            rank_count, least / MIB, fmax(0, room.available) / MIB);
}

void memory_watch_start(size_t rank_count)
{
    struct headroom room = headroom_measure("");

    refuse_if_too_many(rank_count, room);
    ticker_create(&ticker, CLOCK_THREAD_CPUTIME_ID, check);
    plan_check(room);
}

double memory_watch_total(void)
{
    return headroom_measure("").total;
}
