#include "steps/marker.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "compute/glance.h"
#include "compute/intercept/intercept.h"
#include "debug/backtrace.h"
#include "debug/lines.h"
#include "debug/python.h"
#include "debug/source.h"
#include "mpi/core/observers.h"
#include "process/image/addresses.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum {
    /* Calls of each rank at one other place, after which the marker is suspect. */
    LEAST_PATIENCE = 100,
    SHARE_OF_PATIENCE = 4
};

struct call_site {
    bool starts_step;
    size_t calls;
};

static struct {
    const char *text;
    /* An MPI call: one of the first two is set. */
    const char *name, *file;
    uint32_t line;
    uintptr_t offset; /* where there is no line, and `file` is an object */
} marker;

static void (*on_step)(struct process *self);
static size_t patience; /* 0 once it is spent, or a step has begun */

static bool is_marker(const char *name, uintptr_t address)
{
    if (marker.name)
        return strcasecmp(name, marker.name) == 0;

    struct source_place place = source_locate(address);
    if (!place.file || !source_is_file(place.file, marker.file))
        return false;
    return marker.line ? place.line == (int)marker.line : place.offset == marker.offset;
}

/* One call of a method would start several steps, and not as many in each rank. */
static void refuse_mixed_line(const char *name, uintptr_t address)
{
    static const char *first_name;

    if (!python_locate(address))
        return;
    if (first_name && strcmp(first_name, name) != 0)
        die("-steps: %s calls both %s and %s, and so cannot count steps. Name a line that makes "
            "one MPI call, as the methods for buffers and MPI.Wtime() do",
            marker.text, first_name, name);
    first_name = name;
}

static struct call_site *call_site_at(const char *name, uintptr_t address)
{
    static struct map sites;
    const uintptr_t key[] = {(uintptr_t)name, address};
    void **slot = map_slot(&sites, key, sizeof key);

    if (*slot)
        return *slot;

    struct call_site site = {.starts_step = is_marker(name, address)};
    if (site.starts_step)
        refuse_mixed_line(name, address);
    return *slot = duplicate(&site, 1, sizeof site);
}

static void on_call(struct rank *rank, const char *name, uintptr_t address)
{
    if (objects_is_ours((const void *)address))
        address = backtrace_call_site(&rank->process);

    struct call_site *site = call_site_at(name, address);
    if (site->starts_step) {
        patience = 0;
        on_step(&rank->process);
    } else if (patience > 0 && ++site->calls >= patience * process_count()) {
        warn("no MPI call at %s has started a step yet, after %zu calls of %s from %s", marker.text,
             patience, name, source_describe(address));
        patience = 0;
    }
}

static void on_clock(struct rank *rank, uintptr_t address)
{
    on_call(rank, "MPI_Wtime", address);
}

static void on_function(struct process *self, struct interception *function, struct crossing *call)
{
    (void)function, (void)call;
    on_step(self);
}

static bool read_line(const char *text)
{
    const char *colon = strrchr(text, ':');

    if (!colon || !units_parse_count(colon + 1, INT_MAX, &marker.line))
        return false;
    marker.file = format_text("%.*s", (int)(colon - text), text);
    /* A script is read later, and so are the modules that it loads. */
    if (marker.line == 0 ||
        (!python_is_loaded() && !source_has_line(marker.file, (int)marker.line)))
        die("-steps: the program has no code at %s. Build it with -g, and name a line that "
            "-analyze lists under 'Call sites'",
            text);
    return true;
}

/* As the analysis names a call in a program with no lines. */
static bool read_offset(const char *text)
{
    const char *plus = strrchr(text, '+');
    char *end = NULL;

    if (!plus || !text_after(plus, "+0x"))
        return false;
    marker.offset = strtoull(plus + 1, &end, 16);
    marker.file = format_text("%.*s", (int)(plus - text), text);
    return *end == '\0';
}

static void refuse_source_file(const char *text)
{
    const char *dot = strrchr(text, '.');

    if (dot && text_position("c cc cpp cxx h hpp f f90 py", dot + 1) >= 0)
        die("-steps: %.200s needs both a line and the number of steps, as in FILE:LINE:N", text);
}

void marker_watch(const char *text, size_t step_count, void (*begin_step)(struct process *self))
{
    static struct observer observer = {.call_begun = on_call, .clock_read = on_clock};
    static struct watch watch = {.option = "-steps", .entered = on_function};

    marker.text = text;
    on_step = begin_step;
    if (strncasecmp(text, "MPI_", strlen("MPI_")) == 0 && !strpbrk(text, ":+"))
        marker.name = text;
    if (!marker.name && !read_line(text) && !read_offset(text)) {
        refuse_source_file(text);
        watch.name = text;
        intercept_watch(&watch);
        return;
    }
    patience = MAX(step_count / SHARE_OF_PATIENCE, LEAST_PATIENCE);
    glances_are_forbidden = true;
    observers_add(&observer);
}
