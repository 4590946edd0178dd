#include "compute/traffic/reuse.h"

#include "base/memory.h"
#include "compute/preview/cache_lines.h"
#include "settings/settings.h"

#include <math.h>

struct followed_line {
    struct open_watch watch;
    double seconds;
    struct reuse *reuse; /* NULL if there is none */
};

static struct sparse_array line_of_rank;
static size_t line_count;

void reuse_follow(const struct process *self, struct open_watch watch, struct reuse *reuse)
{
    if (!line_of_rank.blocks)
        line_of_rank = sparse_array_create(MOST_RANKS, sizeof(struct followed_line));

    struct followed_line *line = sparse_array_at(&line_of_rank, (size_t)self->index);
    if (line->reuse || !line_drop(watch.address))
        return;
    *line = (struct followed_line){watch, 0, reuse};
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

    return line && seconds < line->watch.seconds;
}

static double chance_of_loss(const struct followed_line *line, double seconds)
{
    return fmax(0, fmin(2 * seconds / line->watch.seconds - 1, 1));
}

void reuse_look(const struct process *self, double seconds)
{
    struct followed_line *line = line_of(self);

    if (!line)
        return;

    /* A longer burst may have used it too late. */
    bool is_telling = seconds < line->watch.seconds;
    enum line_state state = is_telling ? line_state(line->watch.address) : LINE_UNREADABLE;

    line->seconds += seconds;
    if (state == LINE_UNUSED && line->seconds < line->watch.seconds &&
        line_drop(line->watch.address))
        return;
    line->reuse->followed += state != LINE_UNREADABLE;
    if (state == LINE_USED)
        line->reuse->missed += chance_of_loss(line, line->seconds - seconds / 2);
    line->reuse->missed += state == LINE_UNUSED;
    line->reuse = NULL;
    line_count--;
}
