#include "observe/files/json_stream.h"

#include "base/compiler.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    DIGITS = 12,
    GROUP_DIGITS = 4,
    GROUPS = 10000,
    BUFFER_SIZE = 1 << 16,
    LONGEST_TOKEN = 64,
    WIDEST_EXPONENT = 40
};

/* To round by, as llrint() would be a call. */
static const double HALF = 0.5;

static struct {
    FILE *file;
    char buffer[BUFFER_SIZE];
    char *end;
    bool needs_comma, has_failed;
    int date_exponent;
    double powers[2 * WIDEST_EXPONENT + 1];
    char digits_of[GROUPS][GROUP_DIGITS];
} stream;

static double power_of_ten(int exponent)
{
    return stream.powers[exponent + WIDEST_EXPONENT];
}

/* Of the last of the digits that are written. */
static int exponent_for(double number)
{
    return (int)fmax(floor(log10(number)) + 1 - DIGITS, -WIDEST_EXPONENT);
}

void stream_start(FILE *file, double latest_date)
{
    stream.file = file;
    stream.end = stream.buffer;
    stream.needs_comma = stream.has_failed = false;
    stream.date_exponent = latest_date > 0 ? (int)fmin(exponent_for(latest_date), 0) : 0;
    for (int exponent = -WIDEST_EXPONENT; exponent <= WIDEST_EXPONENT; exponent++)
        stream.powers[exponent + WIDEST_EXPONENT] = pow(10, exponent);
    for (int number = 0; number < GROUPS; number++)
        for (int place = GROUP_DIGITS - 1, left = number; place >= 0; place--, left /= 10)
            stream.digits_of[number][place] = (char)('0' + left % 10);
}

static COLD void flush(void)
{
    fwrite(stream.buffer, 1, (size_t)(stream.end - stream.buffer), stream.file);
    stream.end = stream.buffer;
}

bool stream_end(void)
{
    flush();
    fputc('\n', stream.file);
    return !stream.has_failed;
}

/* Returns where to write. */
static inline char *make_way(void)
{
    if (stream.end > stream.buffer + BUFFER_SIZE - LONGEST_TOKEN)
        flush();
    return stream.end;
}

static inline char *begin_value(void)
{
    char *end = make_way();

    if (stream.needs_comma)
        *end++ = ',';
    stream.needs_comma = true;
    return end;
}

void stream_key(const char *key)
{
    stream.end = stpcpy(stpcpy(stpcpy(begin_value(), "\""), key), "\":");
    stream.needs_comma = false;
}

void stream_open(const char *key, char bracket)
{
    if (key)
        stream_key(key);
    stream.end = begin_value();
    *stream.end++ = bracket;
    stream.needs_comma = false;
}

void stream_close(char bracket)
{
    stream.end = make_way();
    *stream.end++ = bracket;
    stream.needs_comma = true;
}

static ALWAYS_INLINE char *put_group(char *start, uint64_t group)
{
    memcpy(start, stream.digits_of[group], GROUP_DIGITS);
    return start + GROUP_DIGITS;
}

/* It writes a little past its end, which spares a loop. */
static ALWAYS_INLINE char *put_first_group(char *start, uint64_t group)
{
    int count = 1 + (group >= 10) + (group >= 100) + (group >= 1000);

    memcpy(start, (const char *)stream.digits_of + GROUP_DIGITS * (group + 1) - count,
           GROUP_DIGITS);
    return start + count;
}

/* A page has a million numbers, and they are most of the time that it takes to write. */
static ALWAYS_INLINE char *put_integer(char *start, int64_t number)
{
    const uint64_t two_groups = (uint64_t)GROUPS * GROUPS;
    uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;

    if (number < 0)
        *start++ = '-';
    if (left < GROUPS)
        return put_first_group(start, left);
    if (left >= two_groups * GROUPS)
        return start + sprintf(start, "%" PRIu64, left);
    if (left < two_groups)
        start = put_first_group(start, left / GROUPS);
    else
        start = put_group(put_first_group(start, left / two_groups), left / GROUPS % GROUPS);
    return put_group(start, left % GROUPS);
}

void stream_integer(int64_t number)
{
    stream.end = put_integer(begin_value(), number);
}

/* As 1234e-9. The number is not negative. */
static void put_rounded(double number, int exponent)
{
    int64_t digits = (int64_t)(number * power_of_ten(-exponent) + HALF);

    for (; digits != 0 && digits % 10 == 0 && exponent < 0; digits /= 10)
        exponent++;

    char *end = put_integer(begin_value(), digits);
    if (digits != 0 && exponent != 0) {
        *end = 'e';
        end = put_integer(end + 1, exponent);
    }
    stream.end = end;
}

void stream_real(double number)
{
    if (!isfinite(number) || number > power_of_ten(WIDEST_EXPONENT))
        stream.has_failed = true;
    else
        put_rounded(fmax(number, 0), number > 0 ? exponent_for(number) : 0);
}

void stream_date(double seconds)
{
    if (seconds < power_of_ten(DIGITS + stream.date_exponent))
        put_rounded(seconds, stream.date_exponent);
    else
        stream_real(seconds);
}

void stream_boolean(bool truth)
{
    char *end = begin_value();

    stream.end = truth ? stpcpy(end, "true") : stpcpy(end, "false");
}

static int put_without_tags(const char *text, size_t length, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < length; i++) {
        stream.end = make_way();
        if (text[i] == '<')
            stream.end = stpcpy(stream.end, "\\u003c");
        else
            *stream.end++ = text[i];
    }
    return 0;
}

void stream_members(json_t *object)
{
    stream.end = begin_value();
    if (json.dump(object, put_without_tags, NULL,
                  JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(DIGITS)) != 0)
        stream.has_failed = true;
    json.delete(object);
}
