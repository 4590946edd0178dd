#include "base/message.h"

#include "base/drafts.h"

#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ERROR_PREFIX "orrery: error: "

enum {
    LONGEST_LINE = 4096
};

int message_descriptor = STDERR_FILENO;
void (*message_make_way)(void);

void (*message_before_stop)(int status);

static bool line_is_passing;
static char failure[LONGEST_LINE];

/* Our library stands in for write() and _exit() on behalf of ranks, so ask the kernel itself. */
static void write_text(const char *text)
{
    syscall(SYS_write, message_descriptor, text, strlen(text));
}

static void keep_if_of_failure(const char *prefix, const char *body)
{
    bool is_complaint = strncmp(prefix, ERROR_PREFIX, strlen(ERROR_PREFIX)) == 0;
    size_t length = strlen(failure);

    if (is_complaint)
        prefix += strlen(ERROR_PREFIX);
    if ((is_complaint || length > 0) && length + strlen(prefix) + strlen(body) + 1 < sizeof failure)
        stpcpy(stpcpy(stpcpy(failure + length, prefix), body), "\n");
}

const char *message_of_failure(void)
{
    return failure;
}

static void write_line(const char *prefix, const char *ending, const char *format,
                       va_list arguments)
{
    static char line[LONGEST_LINE];
    static char body[LONGEST_LINE / 2];

    if (!message_make_way)
        fflush(stdout);
    else if (*ending == '\n')
        message_make_way();
    /* The program may have chosen a decimal comma. */
    locale_t programs = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    vsnprintf(body, sizeof body, format, arguments);
    uselocale(programs);
    snprintf(line, sizeof line, "%s%s%s%s", line_is_passing ? "\r\033[K" : "", prefix, body,
             ending);
    write_text(line);
    if (*ending == '\n')
        keep_if_of_failure(prefix, body);
    line_is_passing = false;
}

#define WRITE_LINE(prefix, ending, format)                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        write_line(prefix, ending, format, arguments);                                             \
        va_end(arguments);                                                                         \
    } while (0)

void say(const char *format, ...)
{
    WRITE_LINE("", "\n", format);
}

void say_in_passing(const char *format, ...)
{
    WRITE_LINE("", "\r", format);
    line_is_passing = true;
}

void erase_passing_line(void)
{
    if (line_is_passing)
        write_text("\r\033[K");
    line_is_passing = false;
}

void warn(const char *format, ...)
{
    WRITE_LINE("orrery: warning: ", "\n", format);
}

void complain(const char *format, ...)
{
    WRITE_LINE(ERROR_PREFIX, "\n", format);
}

void die(const char *format, ...)
{
    WRITE_LINE(ERROR_PREFIX, "\n", format);
    stop(EXIT_FAILURE);
}

void die_at(const char *file, long line, const char *format, ...)
{
    static char prefix[LONGEST_LINE / 4];

    snprintf(prefix, sizeof prefix, ERROR_PREFIX "%s:%ld: ", file, line);
    WRITE_LINE(prefix, "\n", format);
    stop(EXIT_FAILURE);
}

static void flush_output(void)
{
    if (message_make_way)
        message_make_way();
    fflush(NULL);
}

void stop(int status)
{
    void (*last_task)(int) = message_before_stop;

    message_before_stop = NULL;
    if (last_task) {
        flush_output();
        last_task(status);
    }
    drafts_remove();
    flush_output();
    syscall(SYS_exit_group, status);
    __builtin_unreachable();
}
