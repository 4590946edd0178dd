/* The output of osu_latency: comments, then a size and a one-way time in microseconds a line. */
#include "commands/orrery/calibrate/readers.h"

#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/calibrate/source.h"

#include <string.h>
#include <strings.h>

static const double MICROSECOND = 1e-6;

bool is_osu(const char *text)
{
    return strcasestr(text, "# OSU ") || strcasestr(text, "Latency (us)") ||
           strcasestr(text, "Latency(us)");
}

/* Its tests of collectives and of one-sided calls print the same columns. */
static void check_osu_title(const struct lines *source, const char *title)
{
    const char *name = title + strlen("# OSU ");

    if (strncasecmp(name, "MPI ", strlen("MPI ")) == 0 ||
        strncasecmp(name, "MPI-", strlen("MPI-")) == 0) {
        name += strcspn(name, BLANKS);
        name += strspn(name, BLANKS);
    }
    if (strcasestr(name, "Latency Test") != name && strcasestr(name, "Multi Latency Test") != name)
        die_at(source->path, source->line, "this is '%.60s', not the output of osu_latency",
               title + strlen("# "));
}

void read_osu(struct samples *round_trips, struct lines *source)
{
    bool is_in_table = false;

    for (char *line; (line = source_next_line(source));) {
        if (strcasestr(line, "# OSU ") == line) {
            check_osu_title(source, line);
        } else if (strcasestr(line, "Size") && strcasestr(line, "Latency")) {
            if (!strcasestr(line, "(us)"))
                die_at(source->path, source->line, "the latency must be in microseconds, as (us)");
            is_in_table = true;
        } else if (is_in_table && starts_with_number(line)) {
            double bytes = source_bytes(source, strtok_r(line, BLANKS, &line));
            double one_way = source_number(source, strtok_r(NULL, BLANKS, &line), "the latency",
                                           SHORTEST_TRIP / MICROSECOND, LONGEST_TRIP / MICROSECOND);
            samples_add(round_trips, bytes, 2 * MICROSECOND * one_way);
        } else if (is_in_table && line[0] != '#') {
            warn("%s:%ld: skipping a line that is not a size and a latency", source->path,
                 source->line);
        }
    }
    if (!is_in_table)
        die("%s lacks osu_latency's line '# Size  Latency (us)'", source->path);
}
