#include "compute/traffic/streams.h"

#include "compute/traffic/cache_lines.h"

#include <math.h>

enum {
    /* Each way from an operand there is a mark for each doubling of this distance. */
    NEAREST_MARK = 2048,
    MARKS = 10,
    LOOKS_REMEMBERED = 16,
    /* In windows. A second look that comes sooner is no surer than the first. */
    SHORTEST_SECOND_LOOK = 2
};

/* Of a window. Outside these bounds, the second look has found another loop. */
static const double LEAST_SHARE = 0.2, MOST_SHARE = 1.25;

/* In a virtual machine, code may lose half of a window to the signal that opens it. */
static double running_share = 0.8;

static uintptr_t mark_of(const struct stream *stream, int direction, int mark)
{
    return stream->first.address +
           (uintptr_t)(intptr_t)(direction * ldexp(NEAREST_MARK * stream->phase, mark));
}

struct stream stream_lay_marks(struct operand operand, double phase)
{
    struct stream stream = {.first = operand, .phase = phase};

    for (int mark = 0; mark < MARKS; mark++) {
        line_drop(mark_of(&stream, +1, mark));
        line_drop(mark_of(&stream, -1, mark));
    }
    return stream;
}

/* A bit for each. To look at a mark uses it. */
static unsigned used_marks(const struct stream *stream, int direction)
{
    unsigned used = 0;

    for (int mark = 0; mark < MARKS; mark++)
        used |= (unsigned)(line_state(mark_of(stream, direction, mark)) == LINE_USED) << mark;
    return used;
}

/* One unused mark may lie in a gap. Past two, any that is used is another array's. */
static double bytes_marked(unsigned used)
{
    double bytes = 0;

    for (int mark = 0, unused = 0; mark < MARKS && unused < 2; mark++) {
        bool is_used = used >> mark & 1;

        unused = is_used ? 0 : unused + 1;
        bytes += is_used ? ldexp(NEAREST_MARK, mark) : 0;
    }
    return bytes;
}

/* To the nearest of the operands, with a sign. 0 if there is none. */
static double shift_from(uintptr_t address, const struct operands *now)
{
    double nearest = 0;

    for (int i = 0; i < now->count; i++) {
        double shift = (double)(intptr_t)(now->items[i].address - address);

        nearest = i == 0 || fabs(shift) < fabs(nearest) ? shift : nearest;
    }
    return nearest;
}

/* Some caches keep only the end of a stream. That is enough to tell a sweep from a jump. */
static bool is_sweep(const struct stream *stream, double shift, unsigned used)
{
    int last = ilogb(fabs(shift) / (NEAREST_MARK * stream->phase));

    return last >= 0 && last < MARKS && (used >> last & 1);
}

void stream_read_marks(struct stream *stream, const struct operands *now)
{
    unsigned above = used_marks(stream, +1);
    unsigned below = used_marks(stream, -1);
    double shift = shift_from(stream->first.address, now);
    double bytes = fmax(bytes_marked(above), bytes_marked(below));

    if (shift != 0 && is_sweep(stream, shift, shift > 0 ? above : below)) {
        stream->sweep = shift;
        /* The shift is more exact than the marks, unless it is to another array's operand. */
        bytes = bytes > 2 * fabs(shift) ? bytes : fabs(shift);
    }
    stream->rate = bytes / (STREAM_WINDOW * running_share);
}

void stream_look_again(struct stream *stream, const struct operands *now, double seconds)
{
    static double looks;

    if (now->count == 0 || seconds < SHORTEST_SECOND_LOOK * STREAM_WINDOW)
        return;
    /* This is surer than its line, which an interruption may have driven out of the cache. */
    if (fabs(shift_from(stream->first.address, now)) < stream->rate * STREAM_WINDOW) {
        stream->rate = 0;
        return;
    }
    if (stream->sweep == 0)
        return;

    double shift = shift_from(stream->first.address + (uintptr_t)(intptr_t)stream->sweep, now);
    double expected = shift * STREAM_WINDOW / seconds;
    double share = expected != 0 ? stream->sweep / expected : 0;

    if (share < LEAST_SHARE || share > MOST_SHARE)
        return;
    stream->rate = fabs(shift) / seconds;
    looks = fmin(looks + 1, LOOKS_REMEMBERED);
    running_share += (share - running_share) / (looks + 1);
}
