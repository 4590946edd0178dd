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

enum {
    LONGEST_LINE = 4096
};

int message_descriptor = STDERR_FILENO;
void (*message_make_way)(void);

static bool line_is_passing;

/* Our library stands in for write() and _exit() on behalf of ranks, so ask the kernel itself. */
static void write_text(const char *text)
{
    syscall(SYS_write, message_descriptor, text, strlen(text));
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
    WRITE_LINE("orrery: error: ", "\n", format);
}

void die(const char *format, ...)
{
    WRITE_LINE("orrery: error: ", "\n", format);
    stop(EXIT_FAILURE);
}

void die_at(const char *file, long line, const char *format, ...)
{
    static char prefix[LONGEST_LINE / 4];

    snprintf(prefix, sizeof prefix, "orrery: error: %s:%ld: ", file, line);
    WRITE_LINE(prefix, "\n", format);
    stop(EXIT_FAILURE);
}

void stop(int status)
{
    drafts_remove();
    if (message_make_way)
        message_make_way();
    fflush(NULL);
    syscall(SYS_exit_group, status);
    __builtin_unreachable();
}
