#include "base/piecewise.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PIECES = 256
};

static const char *syntax_of(enum piecewise_form form)
{
    return form == PIECEWISE_FACTOR
               ? "expected SIZE:FACTOR;SIZE:FACTOR;... or one number"
               : "expected SIZE:SECONDS:SECONDS_PER_BYTE;... or one number of seconds";
}

static bool parse_piece(char *text, enum piecewise_form form, struct piece *piece)
{
    bool is_overhead = form == PIECEWISE_OVERHEAD;
    enum quantity quantity = is_overhead ? QUANTITY_TIME : QUANTITY_PLAIN;

    *piece = (struct piece){.threshold = -1};
    if (strchr(text, ':') && !units_parse(strsep(&text, ":"), QUANTITY_PLAIN, &piece->threshold))
        return false;
    if (!units_parse(strsep(&text, ":"), quantity, &piece->constant))
        return false;
    if (text && is_overhead && !units_parse(strsep(&text, ":"), quantity, &piece->slope))
        return false;
    /* SimGrid writes its default as 0:0:0:0:0. */
    while (text) {
        double padding = 0;
        if (!units_parse(strsep(&text, ":"), quantity, &padding) || padding != 0)
            return false;
    }
    return true;
}

static int by_threshold(const void *left, const void *right)
{
    const struct piece *a = left;
    const struct piece *b = right;

    return (a->threshold > b->threshold) - (a->threshold < b->threshold);
}

static const char *parse_pieces(char *text, enum piecewise_form form, struct piecewise *function)
{
    size_t capacity = 0;
    bool is_table = strchr(text, ':');

    while (text) {
        char *entry = text_trim(strsep(&text, ";"));
        if (!*entry)
            continue;
        if (function->count == MOST_PIECES)
            return "a table has at most 256 entries";
        function->pieces =
            make_room(function->pieces, function->count, &capacity, sizeof(struct piece));
        struct piece *piece = &function->pieces[function->count++];
        if ((is_table && !strchr(entry, ':')) || !parse_piece(entry, form, piece))
            return syntax_of(form);
        if (piece->constant < 0 && (form == PIECEWISE_FACTOR || !is_table))
            return "it cannot be negative";
    }
    if (function->count == 0)
        return syntax_of(form);
    qsort(function->pieces, function->count, sizeof(struct piece), by_threshold);
    for (int i = 1; i < function->count; i++)
        if (function->pieces[i].threshold == function->pieces[i - 1].threshold)
            return "two entries are for the same size";
    return NULL;
}

static bool is_zero(const struct piecewise *function)
{
    for (int i = 0; i < function->count; i++)
        if (function->pieces[i].constant != 0 || function->pieces[i].slope != 0)
            return false;
    return function->otherwise == 0;
}

const char *piecewise_parse(const char *text, enum piecewise_form form, struct piecewise *function)
{
    struct piecewise parsed = {.otherwise = form == PIECEWISE_FACTOR ? 1 : 0};
    char *copy = duplicate_text(text);
    const char *fault = parse_pieces(copy, form, &parsed);

    free(copy);
    if (fault) {
        free(parsed.pieces);
        return fault;
    }
    if (is_zero(&parsed))
        parsed.count = 0;
    *function = parsed;
    return NULL;
}
