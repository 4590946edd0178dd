/* Ping-pong times from other benchmarks: the output of osu_latency, and CSV. */
#include "commands/orrery/calibrate/readers.h"

#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/calibrate/source.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SIZE_COLUMN "bytes"
#define TIME_COLUMN "round_trip_seconds"
#define CSV_HEADER SIZE_COLUMN "," TIME_COLUMN

enum {
    MOST_COLUMNS = 64
};

static const double SHORTEST_TRIP = 1e-10;
static const double LONGEST_TRIP = 1e4;
static const double MICROSECOND = 1e-6;

static bool starts_with_number(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "\"+-.")]);
}

/* ---- OSU: comments, then a size and a one-way time in microseconds on each line ---- */

static bool is_osu(const char *text)
{
    return strcasestr(text, "# OSU ") || strcasestr(text, "Latency (us)") ||
           strcasestr(text, "Latency(us)");
}

/* Its tests of collectives and of one-sided calls print the same columns. */
static void check_osu_title(const struct source *source, const char *title)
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

static void read_osu(struct samples *round_trips, struct source *source)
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

/* ---- CSV ---- */

struct row {
    char *cells[MOST_COLUMNS];
    int count;
};

struct layout {
    char separator; /* NUL until the table starts */
    int size_column, time_column, columns;
};

static char *unquote(char *cell)
{
    cell = text_trim(cell);

    size_t length = strlen(cell);
    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return text_trim(cell + 1);
}

/* Empty cells at the end do not count. */
static struct row split_row(const struct source *source, char *line, char separator)
{
    struct row row = {0};
    bool is_quoted = false;
    bool is_last = false;

    for (int column = 0; !is_last; column++) {
        char *cell = line;
        for (; *line && (is_quoted || *line != separator); line++)
            is_quoted ^= *line == '"';
        is_last = !*line;
        *line++ = '\0';
        if (column == MOST_COLUMNS)
            die_at(source->path, source->line, "there are more than %d columns", MOST_COLUMNS);
        row.cells[column] = unquote(cell);
        if (*row.cells[column])
            row.count = column + 1;
    }
    return row;
}

static char separator_in(const char *line)
{
    if (strchr(line, ';'))
        return ';';
    return strchr(line, ',') ? ',' : '\t';
}

static int column_named(const struct source *source, struct row *row, const char *name)
{
    int found = -1;

    for (int i = 0; i < row->count; i++) {
        for (char *space; (space = strpbrk(row->cells[i], " -"));)
            *space = '_';
        if (strcasecmp(row->cells[i], name) != 0)
            continue;
        if (found >= 0)
            die_at(source->path, source->line, "two columns are named %s", name);
        found = i;
    }
    return found;
}

/* Changes the layout if the line is a header. */
static bool read_header(struct layout *layout, const struct source *source, char *line)
{
    char separator = separator_in(line);
    struct row row = split_row(source, line, separator);
    int size_column = column_named(source, &row, SIZE_COLUMN);
    int time_column = column_named(source, &row, TIME_COLUMN);

    if (size_column < 0 || time_column < 0)
        return false;
    *layout = (struct layout){separator, size_column, time_column, row.count};
    return true;
}

static void read_row(struct samples *round_trips, const struct layout *layout,
                     const struct source *source, char *line)
{
    struct row row = split_row(source, line, layout->separator);
    char *time = row.cells[layout->time_column];

    if (row.count > layout->columns)
        die_at(source->path, source->line, "there are %d columns, not %d as in " CSV_HEADER,
               row.count, layout->columns);
    /* A comma that separates nothing is a decimal one. */
    char *comma = time ? strchr(time, ',') : NULL;
    if (comma)
        *comma = '.';

    double bytes = source_bytes(source, row.cells[layout->size_column]);
    samples_add(round_trips, bytes,
                source_number(source, time, "the round trip", SHORTEST_TRIP, LONGEST_TRIP));
}

static bool may_be_header(const char *line)
{
    return strcasestr(line, SIZE_COLUMN) && strcasestr(line, "trip");
}

static void read_csv(struct samples *round_trips, struct source *source)
{
    struct layout layout = {0};
    long last_title = 0;

    for (char *line; (line = source_next_line(source));) {
        bool is_comment = line[0] == '#';
        if (!line[strspn(line, ",;\"" BLANKS)])
            continue;
        if (may_be_header(line)) {
            if (read_header(&layout, source, line + is_comment) || is_comment)
                continue;
            if (layout.separator)
                die_at(source->path, source->line, "expected the header " CSV_HEADER);
            last_title = source->line;
        } else if (is_comment) {
            continue;
        } else if (layout.separator) {
            read_row(round_trips, &layout, source, line);
        } else if (!last_title && starts_with_number(line) && strpbrk(line, ",;")) {
            layout = (struct layout){separator_in(line), 0, 1, 2};
            read_row(round_trips, &layout, source, line);
        } else if (!last_title || !starts_with_number(line)) {
            last_title = source->line;
        }
    }
    /* Other names may stand for other units, or for one way. */
    if (!layout.separator && last_title)
        die_at(source->path, last_title,
               "expected the CSV header " CSV_HEADER ", or the output of osu_latency");
}

void read_table(struct samples *round_trips, char *text, const char *path)
{
    struct source source = {.path = path, .rest = text};
    size_t before = round_trips->count;

    if (is_osu(text) && !strcasestr(text, TIME_COLUMN))
        read_osu(round_trips, &source);
    else
        read_csv(round_trips, &source);
    if (round_trips->count == before)
        die("%s has no timings", path);
}
