#include "check/mismatch.h"

#include "base/map.h"
#include "base/message.h"
#include "check/agreement.h"
#include "debug/source.h"
#include "mpi/core/fatal.h"
#include "mpi/objects/errhandler.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_WARNINGS = 10,
    LONGEST_TEXT = 200
};

static struct map warned;

struct site_pair {
    uintptr_t low, high;
};

static struct site_pair sites_of(const struct party *first, const struct party *second)
{
    uintptr_t other = second ? second->site : 0;

    return (struct site_pair){MIN(first->site, other), MAX(first->site, other)};
}

bool scope_is_fatal(const struct error_scope *scope)
{
    return error_scope_handler(scope)->is_fatal;
}

/* Warnings are given once for each pair of lines, and only for the first few pairs. */
static bool is_news(const struct party *first, const struct party *second)
{
    struct site_pair sites = sites_of(first, second);

    return settings.on_mismatch != MISMATCH_IGNORE && warned.count <= MOST_WARNINGS &&
           !map_get(&warned, &sites, sizeof sites);
}

static void show(const struct party *party)
{
    char data[LONGEST_TEXT] = "";

    if (party->type)
        snprintf(data, sizeof data, " %lld x %s (%lld bytes)",
                 (long long)(party->type->size ? party->bytes / party->type->size : 0),
                 datatype_describe(party->type), (long long)party->bytes);
    say("  rank %d: %s%s, called from %s", party->process, party->deed, data,
        source_describe(party->site));
}

/* False if there have been too many to show this one. */
static bool count_warning(const struct party *first, const struct party *second)
{
    struct site_pair sites = sites_of(first, second);

    *map_slot(&warned, &sites, sizeof sites) = &warned;
    if (warned.count > MOST_WARNINGS)
        warn("more mismatches follow, and are not shown");
    return warned.count <= MOST_WARNINGS;
}

void mismatch_report(bool is_grave, const struct party *first, const struct party *second,
                     const char *format, ...)
{
    bool is_fatal = settings.on_mismatch == MISMATCH_STOP ||
                    (settings.on_mismatch == MISMATCH_AUTO && is_grave);
    int programs_errno = errno;
    char text[LONGEST_TEXT];
    va_list arguments;

    if (!is_fatal && !(is_news(first, second) && count_warning(first, second)))
        return;
    /* What the other ranks print before this date comes first. */
    if (is_fatal && is_grave && thread_running)
        thread_catch_up(thread_running);
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (is_fatal ? complain : warn)("mismatched %s", text);
    show(first);
    if (second)
        show(second);
    if (is_fatal) {
        say("  to run on regardless, use --cfg=orrery/mismatch:warn");
        job_on_fatal(NULL, EXIT_FAILURE);
    }
    errno = programs_errno;
}

bool mismatch_report_types(const char *where, const struct party *first, const struct party *second)
{
    struct clash clash =
        signatures_compare(first->type, second->type, MIN(first->bytes, second->bytes));

    if (clash.first && is_news(first, second))
        mismatch_report(false, first, second, "datatypes in %s: element %lld is both %s and %s",
                        where, (long long)clash.element, datatype_describe(clash.first),
                        datatype_describe(clash.second));
    return clash.first != NULL;
}

size_t mismatches_warned_of(void)
{
    return warned.count;
}
