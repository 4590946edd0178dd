#include "check/strict/findings.h"

#include "base/map.h"
#include "base/message.h"
#include "debug/source.h"
#include "mpi/core/fatal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SHOWN = 20,
    LONGEST_TEXT = 400
};

static struct map noted_sites;

struct deed deed_of(const struct rank *self)
{
    const struct call *call = self->caller->call;

    return (struct deed){self->process.index, call->name, call->site};
}

static void show(const struct deed *deed)
{
    if (deed)
        say("  rank %d: %s, called from %s", deed->process, deed->call,
            source_describe(deed->site));
}

void finding_say_way_past(enum check_topic topic)
{
    static const char *const names[] = {
        [CHECK_BUFFERS] = "buffers",     [CHECK_SIZES] = "sizes",     [CHECK_TYPES] = "types",
        [CHECK_BUFFERING] = "buffering", [CHECK_ORDER] = "order",     [CHECK_WINDOWS] = "windows",
        [CHECK_LIMITS] = "limits",       [CHECK_ENDINGS] = "endings",
    };

    say("  to check all but this, use --cfg=orrery/check-except:%s", names[topic]);
}

static PRINTF_LIKE(4, 0) void tell(enum check_topic topic, const struct deed *first,
                                   const struct deed *second, const char *format, va_list arguments)
{
    int programs_errno = errno;
    char text[LONGEST_TEXT];

    vsnprintf(text, sizeof text, format, arguments);
    complain("%s", text);
    show(first);
    show(second);
    finding_say_way_past(topic);
    errno = programs_errno;
}

void finding_stop(enum check_topic topic, const struct deed *first, const struct deed *second,
                  const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    tell(topic, first, second, format, arguments);
    va_end(arguments);
    job_on_fatal(NULL, EXIT_FAILURE);
    stop(EXIT_FAILURE);
}

void finding_note(enum check_topic topic, const struct deed *first, const struct deed *second,
                  const char *format, ...)
{
    const uintptr_t key[] = {topic, first->site};
    void **seen = map_slot(&noted_sites, key, sizeof key);
    va_list arguments;

    if (*seen)
        return;
    *seen = &noted_sites;
    va_start(arguments, format);
    if (noted_sites.count <= MOST_SHOWN)
        tell(topic, first, second, format, arguments);
    va_end(arguments);
}

size_t findings_noted(void)
{
    return noted_sites.count;
}
