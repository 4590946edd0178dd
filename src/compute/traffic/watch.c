#include "compute/traffic/watch.h"

#include "base/map.h"
#include "compute/preview/cache_lines.h"

#include <math.h>
#include <sys/param.h>

static bool is_kept(const struct used_line *line, uint32_t date, uint32_t lost_at)
{
    return line->last_use >= date && line->last_use < lost_at;
}

/* One from each of so many equal parts. Even steps would set off a prefetcher when they are read.
 */
static size_t pick(int part, size_t parts, size_t total, double phase)
{
    double within = fmod(phase + GOLDEN_SECTION * part * part, 1);
    size_t start = part * total / parts;
    size_t end = (part + 1) * total / parts;

    return start + (size_t)(within * (double)(end - start));
}

struct line_watch watch_choose(const struct preview *preview, uint32_t date, double cache_bytes,
                               double phase)
{
    const struct used_line *lines = preview->lines;
    size_t used = 0;
    size_t doubtful = 0;

    while (used < preview->line_count && lines[used].first_use < date)
        used++;

    size_t crowding_line = used + (size_t)(cache_bytes / CACHE_LINE);
    bool is_crowded_out = crowding_line < preview->line_count;
    uint32_t lost_at = is_crowded_out ? lines[crowding_line].first_use : UINT32_MAX;
    struct line_watch watch = {.is_settled = is_crowded_out};

    for (size_t i = 0; i < used; i++) {
        doubtful += !is_kept(&lines[i], date, lost_at);
        /* It may have been used in time as well. */
        watch.is_settled &= lines[i].last_use < lost_at;
    }
    watch.bytes = (double)doubtful * CACHE_LINE;

    size_t wanted = MIN(doubtful, MOST_WATCHED_LINES);
    for (size_t i = 0, seen = 0; i < used && (size_t)watch.count < wanted; i++) {
        if (is_kept(&lines[i], date, lost_at))
            continue;
        if (seen++ == pick(watch.count, wanted, doubtful, phase))
            watch.lines[watch.count++] =
                (struct watched_line){lines[i].address, lines[i].is_read + lines[i].is_written};
    }
    return watch;
}

void watch_begin(const struct line_watch *watch)
{
    for (int i = 0; i < watch->count; i++)
        line_drop(watch->lines[i].address);
}

void watch_end(struct line_watch *watch)
{
    int unused = 0;

    for (int i = 0; i < watch->count; i++)
        if (line_state(watch->lines[i].address) == LINE_UNUSED)
            watch->lines[unused++] = watch->lines[i];
    watch->bytes *= (double)unused / MAX(watch->count, 1);
    watch->count = unused;
}

double watch_traffic(const struct line_watch *watch)
{
    int crossings = 0;

    for (int i = 0; i < watch->count; i++)
        crossings += watch->lines[i].crossings;
    return watch->bytes * crossings / MAX(watch->count, 1);
}
