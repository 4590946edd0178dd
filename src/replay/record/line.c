#include "replay/record/line.h"

#include "replay/record/files.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#define PATTERN_FORMAT " %8d %10d"

enum {
    LONGEST_NUMBER = 32
};

static int writer;

static void put(const char *text)
{
    trace_files_append(writer, text, strlen(text));
}

/* A trace is mostly these, and snprintf() takes several times as long. */
static void put_integer(long long number)
{
    char text[LONGEST_NUMBER];
    char *end = text + sizeof text;
    char *start = end;
    long long rest = number < 0 ? -number : number;

    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--start = '-';
    trace_files_append(writer, start, (size_t)(end - start));
}

off_t line_begin(int rank, enum visibility visibility, const char *action)
{
    off_t start = trace_files_position(rank);

    writer = rank;
    if (visibility == FOR_US)
        put(TRACE_HIDDEN " ");
    put_integer(rank);
    put(" ");
    put(action);
    return start;
}

void line_number(long long number)
{
    put(" ");
    put_integer(number);
}

void line_amount(double amount)
{
    static locale_t plain;
    char text[LONGEST_NUMBER];

    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    /* The program may have chosen a decimal comma. */
    locale_t programs = uselocale(plain);
    snprintf(text, sizeof text, " %.15g", amount);
    uselocale(programs);
    put(text);
}

void line_name(const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";

    put(" ");
    for (; *name; name++) {
        char text[sizeof "%FF"] = {*name};

        if (!strchr(plain, *name))
            snprintf(text, sizeof text, "%%%02X", (unsigned char)*name);
        put(text);
    }
}

void line_option(enum trace_option option, long long value)
{
    put(" ");
    put(trace_option_names[option]);
    put("=");
    put_integer(value);
}

void line_end(void)
{
    put("\n");
}

off_t line_pattern(int source, int tag)
{
    off_t start = trace_files_position(writer);
    char text[LONGEST_NUMBER];

    snprintf(text, sizeof text, PATTERN_FORMAT, source, tag);
    put(text);
    return start;
}

void line_resolve(int rank, off_t pattern, int source, int tag)
{
    char text[LONGEST_NUMBER];

    snprintf(text, sizeof text, PATTERN_FORMAT, source, tag);
    trace_files_amend(rank, pattern, text, strlen(text));
}

void line_revoke(int rank, off_t start)
{
    trace_files_amend(rank, start, "# ", strlen("# "));
}

struct traced_type traced_type_of(const struct datatype *type)
{
    int number = trace_number_of(type);

    if (number < 0)
        return (struct traced_type){TRACE_TYPE_BYTE, type->size, true};
    return (struct traced_type){number, 1, false};
}
