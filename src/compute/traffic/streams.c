#include "compute/traffic/streams.h"

#include "compute/traffic/cache_lines.h"

#include <math.h>

enum {
    /* Each way from an operand there is a mark for each doubling of this distance. */
    NEAREST_MARK = 2048,
    MARKS = 11,
    /* No prefetcher has come so far. */
    MARK_BEYOND_PREFETCH = 1,
    /* Of the bytes of a window at memory's speed, these are a tenth. */
    MOST_GLIMPSED = 32 << 10,
    FAR_LEAP = 1 << 20,
    /* In first windows. A second look that comes sooner is no surer than the first. */
    SHORTEST_SECOND_LOOK = 2
};

static double distance_of(const struct stream *stream, int mark)
{
    return ldexp(NEAREST_MARK * stream->phase, mark);
}

static uintptr_t mark_of(const struct stream *stream, int direction, int mark)
{
    return stream->first.address + (uintptr_t)(intptr_t)(direction * distance_of(stream, mark));
}

static double shift_between(uintptr_t from, uintptr_t to)
{
    return (double)(intptr_t)(to - from);
}

struct stream stream_lay_marks(const struct operands *operands, int index, double phase)
{
    const struct operand operand = operands->items[index];
    struct stream stream = {
        .first = operand, .phase = phase, .room_above = INFINITY, .room_below = INFINITY};

    for (int i = 0; i < operands->count; i++) {
        double distance = shift_between(operand.address, operands->items[i].address);

        if (distance > 0)
            stream.room_above = fmin(stream.room_above, distance);
        if (distance < 0)
            stream.room_below = fmin(stream.room_below, -distance);
    }
    if (is_scattered(&operand))
        return stream;
    stream.was_cold = line_state(mark_of(&stream, +1, MARK_BEYOND_PREFETCH)) == LINE_UNUSED;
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

/*
 * One unused mark may lie in a gap. Past two, or past another operand, any that is used may be
 * another array's.
 */
static double bytes_marked(const struct stream *stream, unsigned used, double room)
{
    double bytes = 0;

    for (int mark = 0, unused = 0; mark < MARKS && unused < 2; mark++) {
        bool is_used = (used >> mark & 1) && distance_of(stream, mark) < room;

        unused = is_used ? 0 : unused + 1;
        bytes += is_used ? ldexp(NEAREST_MARK, mark) : 0;
    }
    return bytes;
}

static double most_bytes_marked(const struct stream *stream, unsigned above, unsigned below)
{
    return fmax(bytes_marked(stream, above, stream->room_above),
                bytes_marked(stream, below, stream->room_below));
}

/* To the nearest of the operands, with a sign. 0 if there is none. */
static double nearest_shift(uintptr_t address, const struct operands *now)
{
    double nearest = 0;

    for (int i = 0; i < now->count; i++) {
        double shift = shift_between(address, now->items[i].address);

        nearest = i == 0 || fabs(shift) < fabs(nearest) ? shift : nearest;
    }
    return nearest;
}

/* From `address` to where the stream is now. Another loop may have taken over its array. */
static double shift_from(const struct stream *stream, uintptr_t address, const struct operands *now)
{
    const struct operand *same = operands_find(now, stream->first.instruction);

    return same ? shift_between(address, same->address) : nearest_shift(address, now);
}

/* Some caches keep only the end of a stream. That is enough to tell a sweep from a jump. */
static bool is_sweep(const struct stream *stream, double shift, unsigned used)
{
    int last = ilogb(fabs(shift) / (NEAREST_MARK * stream->phase));

    return last >= 0 && last < MARKS && (used >> last & 1);
}

/* As a stencil's lower plane follows its upper, and finds the lines in the cache. */
static bool is_followed(const struct stream *stream, double shift, const struct operands *now)
{
    double lead = shift > 0 ? stream->room_below : stream->room_above;

    /* Operands that lie close together may count as one by now. */
    if (lead < fabs(shift)) {
        uintptr_t behind = stream->first.address - (uintptr_t)(intptr_t)copysign(lead, shift);

        if (fabs(nearest_shift(behind, now)) > lead)
            return true;
    }
    for (int i = 0; i < now->count; i++) {
        double share = shift_between(stream->first.address, now->items[i].address) / shift;

        if (share > 0 && share < 1)
            return true;
    }
    return false;
}

static bool has_leapt_far(const struct stream *stream, const struct operands *now)
{
    const struct operand *same = operands_find(now, stream->first.instruction);

    return same && fabs(shift_between(stream->first.address, same->address)) > FAR_LEAP;
}

void stream_read_marks(struct stream *stream, const struct operands *now, struct window window)
{
    unsigned above = used_marks(stream, +1);
    unsigned below = used_marks(stream, -1);
    double shift = shift_from(stream, stream->first.address, now);
    double bytes = most_bytes_marked(stream, above, below);

    if (shift != 0 && is_sweep(stream, shift, shift > 0 ? above : below)) {
        stream->sweep = is_followed(stream, shift, now) ? 0 : shift;
        stream->is_dense = bytes >= fabs(shift) / 2;
        bytes = fabs(stream->sweep);
    } else {
        stream->is_glimpsed = (above >> MARK_BEYOND_PREFETCH & 1) && bytes < MOST_GLIMPSED &&
                              (stream->was_cold || has_leapt_far(stream, now));
    }
    stream->window = window;
    stream->rate = bytes / window_running(window);
}

void stream_read_last_marks(struct stream *stream, double seconds)
{
    if (is_scattered(&stream->first))
        return;
    stream->rate =
        most_bytes_marked(stream, used_marks(stream, +1), used_marks(stream, -1)) / seconds;
}

void stream_look_again(struct stream *stream, const struct operands *now, struct window window)
{
    if (is_scattered(&stream->first) || now->count == 0 ||
        window.seconds < SHORTEST_SECOND_LOOK * FIRST_WINDOW)
        return;
    /* This is surer than its line, which an interruption may have driven out of the cache. */
    if (fabs(nearest_shift(stream->first.address, now)) < stream->rate * FIRST_WINDOW) {
        stream->rate = 0;
        return;
    }
    if (stream->sweep == 0)
        return;

    double shift =
        shift_from(stream, stream->first.address + (uintptr_t)(intptr_t)stream->sweep, now);
    if (windows_compare(stream->window, stream->sweep, window, shift))
        stream->rate =
            fabs(stream->sweep + shift) / (window_running(stream->window) + window_running(window));
}

bool stream_is_reused(const struct stream *stream, double seconds)
{
    /* With its prefetched neighbours, a scattered operand soon covers much of its array by chance.
     */
    const double telling_share = 0.03;

    if (is_scattered(&stream->first) &&
        stream->rate * seconds > telling_share * stream->first.array_bytes)
        return false;
    return line_state(stream->first.address) != LINE_UNUSED;
}
