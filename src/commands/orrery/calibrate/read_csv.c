/* Sizes and round trips in CSV, as a script or a spreadsheet saves them. */
#include "commands/orrery/calibrate/readers.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/calibrate/source.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SIZE_COLUMN "bytes"
#define TIME_COLUMN "round_trip_seconds"
#define CSV_HEADER SIZE_COLUMN "," TIME_COLUMN

enum {
    MOST_COLUMNS = 64
};

struct row {
    const struct lines *source;
    char *cells[MOST_COLUMNS];
    int stored;
    int count; /* less the empty cells at the end */
};

struct layout {
    char separator; /* NUL until the table starts */
    int size_column, time_column, columns;
};

static void add_cell(void *text, size_t length, void *data)
{
    struct row *row = data;

    (void)length;
    if (row->stored == MOST_COLUMNS)
        die_at(row->source->path, row->source->line, "there are more than %d columns",
               MOST_COLUMNS);
    char *cell = row->cells[row->stored++] = duplicate_text(text_trim(text));
    if (*cell)
        row->count = row->stored;
}

/* Each line is parsed alone, as titles and comments need not be CSV. */
static struct row split_row(const struct lines *source, const char *line, char separator)
{
    struct row row = {.source = source};
    struct csv_parser parser;

    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, separator);
    if (csv_parse(&parser, line, strlen(line), add_cell, NULL, &row) < strlen(line))
        die_at(source->path, source->line, "%s", csv_strerror(csv_error(&parser)));
    /* A cell whose quote is never closed has been cut short, and is left out. */
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    csv_fini(&parser, add_cell, NULL, &row);
    csv_free(&parser);
    return row;
}

static void free_row(struct row *row)
{
    for (int i = 0; i < row->stored; i++)
        free(row->cells[i]);
}

static char separator_in(const char *line)
{
    if (strchr(line, ';'))
        return ';';
    return strchr(line, ',') ? ',' : '\t';
}

static int column_named(const struct lines *source, struct row *row, const char *name)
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
static bool read_header(struct layout *layout, const struct lines *source, const char *line)
{
    char separator = separator_in(line);
    struct row row = split_row(source, line, separator);
    int size_column = column_named(source, &row, SIZE_COLUMN);
    int time_column = column_named(source, &row, TIME_COLUMN);

    free_row(&row);
    if (size_column < 0 || time_column < 0)
        return false;
    *layout = (struct layout){separator, size_column, time_column, row.count};
    return true;
}

static void read_row(struct samples *round_trips, const struct layout *layout,
                     const struct lines *source, const char *line)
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
    free_row(&row);
}

static bool may_be_header(const char *line)
{
    return strcasestr(line, SIZE_COLUMN) && strcasestr(line, "trip");
}

bool has_csv_header(const char *text)
{
    return strcasestr(text, TIME_COLUMN);
}

void read_csv(struct samples *round_trips, struct lines *source)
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
