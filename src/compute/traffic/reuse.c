#include "compute/traffic/reuse.h"

#include "base/memory.h"
#include "compute/preview/cache_lines.h"
#include "compute/traffic/allotment.h"
#include "compute/traffic/tally.h"
#include "settings/settings.h"

#include <math.h>

/*
 * In the rank's caches, of bytes that go by. A line is surely kept for one, and lost after two.
 * This machine drops some that were used, so one that seems lost is followed for longer, and its
 * shortest wait between two uses counts.
 */
static const double SURELY_LOST = 2, LONGEST_FOLLOWED = 6;

/* Seconds. A burst up to this length may go through fewer bytes than the line's own did. */
static const double LONGEST_DOUBTFUL = 0.5e-3;

struct followed_line {
    uintptr_t address;
    double rate;                  /* of its own burst, which stands for those that are unknown */
    double waited, all, shortest; /* in caches: since its last use, and since its first */
    struct reuse *reuse;          /* NULL if there is none */
};

static struct sparse_array line_of_rank;
static size_t line_count;

void reuse_follow(const struct process *self, uintptr_t address, double rate, struct reuse *reuse)
{
    if (!line_of_rank.blocks)
        line_of_rank = sparse_array_create(MOST_RANKS, sizeof(struct followed_line));

    struct followed_line *line = sparse_array_at(&line_of_rank, (size_t)self->index);
    if (line->reuse || !line_drop(address))
        return;
    *line = (struct followed_line){
        .address = address, .rate = fmax(rate, LEAST_RATE), .shortest = INFINITY, .reuse = reuse};
    line_count++;
}

/* NULL if it has none. */
static struct followed_line *line_of(const struct process *self)
{
    struct followed_line *line =
        line_count > 0 ? sparse_array_at(&line_of_rank, (size_t)self->index) : NULL;

    return line && line->reuse ? line : NULL;
}

bool reuse_awaits(const struct process *self, double seconds)
{
    const struct followed_line *line = line_of(self);

    return line &&
           seconds < fmax(SURELY_LOST * cache_share_of(self) / line->rate, LONGEST_DOUBTFUL);
}

static void conclude(struct followed_line *line)
{
    double wait = line->shortest < INFINITY ? line->shortest : line->waited;

    if (line->shortest < INFINITY || wait >= SURELY_LOST) {
        line->reuse->followed++;
        line->reuse->missed += fmax(0, fmin(wait - 1, 1));
    }
    line->reuse = NULL;
    line_count--;
}

void reuse_abandon(const struct process *self)
{
    struct followed_line *line = line_of(self);

    if (line)
        conclude(line);
}

void reuse_look(const struct process *self, double seconds, double rate)
{
    struct followed_line *line = line_of(self);

    if (!line)
        return;

    double gone_by =
        seconds * (rate > 0 ? fmax(rate, LEAST_RATE) : line->rate) / cache_share_of(self);
    /* A longer burst may have used it too late. */
    enum line_state state = gone_by < SURELY_LOST ? line_state(line->address) : LINE_UNREADABLE;

    line->all += gone_by;
    if (state == LINE_UNUSED)
        line->waited += gone_by;
    if (state == LINE_USED) {
        line->shortest = fmin(line->shortest, line->waited + gone_by / 2);
        line->waited = gone_by / 2;
    }
    if (state == LINE_UNREADABLE || line->shortest <= 1 || line->all >= LONGEST_FOLLOWED ||
        !line_drop(line->address))
        conclude(line);
}
