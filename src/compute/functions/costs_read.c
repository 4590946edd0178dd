#include "compute/functions/costs_file.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>

enum {
    LAST_PLACE = 255,
    LARGEST_EXPONENT = 6
};

/* Seconds, bytes or a factor. Nothing larger is meant, and products must stay finite. */
static const double LARGEST_AMOUNT = 1e18;

/* The words of one line. */
struct words {
    const struct sampling_line *line;
    char *rest;
};

#define REFUSE(at, ...) die_at(settings.sample_file, (at)->line, __VA_ARGS__)

static bool has_word(struct words *words)
{
    words->rest += strspn(words->rest, BLANKS);
    return *words->rest;
}

static const char *take_word(struct words *words, const char *what)
{
    if (!has_word(words))
        REFUSE(words->line, "'%s' lacks %s", words->line->keyword, what);

    char *word = words->rest;
    words->rest += strcspn(word, BLANKS);
    if (*words->rest)
        *words->rest++ = '\0';
    return word;
}

static double take_number(struct words *words, const char *what, double least, double most)
{
    const char *word = take_word(words, what);
    double number = 0;

    if (!units_parse(word, QUANTITY_PLAIN, &number) || number < least || number > most)
        REFUSE(words->line, "'%.40s' is not %s, from %g to %g", word, what, least, most);
    return number;
}

static int64_t take_value(struct words *words, const char *what)
{
    return (int64_t)take_number(words, what, -2.0 * LARGEST_ARGUMENT, 2.0 * LARGEST_ARGUMENT);
}

static uint64_t take_bits(struct words *words)
{
    const char *word = take_word(words, "a word");
    char *end = NULL;

    errno = 0;

    uint64_t bits = strtoull(word, &end, 16);
    if (*end || errno)
        REFUSE(words->line, "'%.40s' is not a hexadecimal word", word);
    return bits;
}

static void read_processor(struct saved_costs *saved, struct words *words)
{
    saved->host_speed = take_number(words, "a speed", 0, LARGEST_AMOUNT);
    free(saved->processor);
    saved->processor = duplicate_text(text_trim(words->rest));
    *words->rest = '\0';
}

static void read_argument(struct saved_costs *saved, struct words *words)
{
    if (saved->argument_count == MOST_ARGUMENTS)
        REFUSE(words->line, "a function has at most %d arguments", MOST_ARGUMENTS);

    struct argument_range *range = &saved->table.ranges[saved->argument_count];
    saved->places[saved->argument_count++] = (size_t)take_number(words, "a place", 0, LAST_PLACE);
    range->low = take_value(words, "a least value");
    range->high = take_value(words, "a greatest value");
    range->bucket_count = (int)take_number(words, "a count", 0, BUCKETS);
    if (range->low > range->high)
        REFUSE(words->line, "the least value is above the greatest");
}

static int take_argument(const struct saved_costs *saved, struct words *words)
{
    size_t place = (size_t)take_number(words, "a place", 0, LAST_PLACE);

    for (int i = 0; i < saved->argument_count; i++)
        if (saved->places[i] == place)
            return i;
    REFUSE(words->line, "no argument before this line has the place %zu", place);
}

static void read_variable(struct saved_costs *saved, struct words *words)
{
    struct form *form = &saved->table.form;

    if (form->count == MOST_VARIABLES || saved->table.cell_count > 0)
        REFUSE(words->line, "a function has at most %d variables, before its cells",
               MOST_VARIABLES);

    struct variable *variable = &form->variables[form->count++];
    variable->exponent = take_number(words, "an exponent", -LARGEST_EXPONENT, LARGEST_EXPONENT);
    variable->argument = take_argument(saved, words);
    variable->subtracted = has_word(words) ? take_argument(saved, words) : NO_ARGUMENT;
}

static void read_cell(struct saved_costs *saved, struct words *words)
{
    struct cost_table *table = &saved->table;
    struct table_cell cell = {0};

    cell.cost.time.flops = take_number(words, "a number of seconds", 0, LARGEST_AMOUNT);
    cell.cost.time.sleep = take_number(words, "a number of seconds", 0, LARGEST_AMOUNT);
    cell.cost.bytes = take_number(words, "a number of bytes", 0, LARGEST_AMOUNT);
    for (int i = 0; i < table->form.count; i++)
        cell.anchor.values[i] = take_value(words, "a value for each variable");
    table->cells = make_room(table->cells, table->cell_count, &table->cell_capacity, sizeof cell);
    table->cells[table->cell_count++] = cell;
}

static void read_ranks(struct saved_costs *saved, struct words *words)
{
    struct cost_table *table = &saved->table;

    while (has_word(words)) {
        table->rank_factors = make_room(table->rank_factors, table->rank_count,
                                        &table->rank_capacity, sizeof *table->rank_factors);
        table->rank_factors[table->rank_count++] = take_number(words, "a factor", 0, MOST_RANKS);
    }
}

static void read_spread(struct saved_costs *saved, struct words *words)
{
    while (has_word(words))
        spread_add_factor(&saved->table.spread, take_number(words, "a factor", 0, MOST_RANKS));
}

static void read_result(struct saved_costs *saved, struct words *words)
{
    struct result *result = &saved->result;

    saved->fingerprint = take_bits(words);
    result->changed = (unsigned)take_bits(words) % (1 << RESULT_WORDS);
    result->same_as = (unsigned)take_bits(words) & EVERY_ARGUMENT;
    for (int i = 0; i < RESULT_WORDS; i++)
        if (result->changed >> i & 1)
            result->words[i] = take_bits(words);
    result->is_known = true;
}

static const struct detail {
    const char *keyword;
    void (*read)(struct saved_costs *saved, struct words *words);
} details[] = {{"processor", read_processor}, {"argument", read_argument},
               {"variable", read_variable},   {"cell", read_cell},
               {"ranks", read_ranks},         {"spread", read_spread},
               {"result", read_result}};

static const struct detail *detail_of(const struct sampling_line *line)
{
    for (size_t i = 0; i < LENGTH_OF(details); i++)
        if (strcmp(line->keyword, details[i].keyword) == 0)
            return &details[i];
    return NULL;
}

static void read_detail(struct saved_costs *saved, const struct sampling_line *line)
{
    char *text = duplicate_text(line->value);
    struct words words = {line, text};

    detail_of(line)->read(saved, &words);
    if (has_word(&words))
        REFUSE(line, "'%.40s' is more than '%s' takes", words.rest, line->keyword);
    free(text);
}

/* The last line tells a whole block from one that was cut short. */
static struct saved_costs *read_block(const struct sampling_line *first,
                                      const struct sampling_line *end)
{
    struct saved_costs *saved = allocate_zeroed(1, sizeof *saved);
    const struct sampling_line *line = first + 1;

    for (; line < end && detail_of(line); line++)
        read_detail(saved, line);
    if (line == end || strcmp(line->keyword, "end") != 0)
        REFUSE(first, "the costs of this function have no 'end'");
    if (!saved->processor || saved->table.cell_count == 0)
        REFUSE(first, "the costs of this function lack their %s",
               saved->processor ? "cells" : "processor");
    saved->first_line = first;
    saved->last_line = line;
    return saved;
}

struct map costs_read(const struct sampling_file *file)
{
    struct map costs = {0};

    for (size_t i = 0; i < file->count; i++) {
        const struct sampling_line *line = &file->lines[i];

        if (detail_of(line) || strcmp(line->keyword, "end") == 0)
            REFUSE(line, "'%s' belongs after a line 'function'", line->keyword);
        if (strcmp(line->keyword, "function") != 0)
            continue;

        void **slot = map_slot_text(&costs, line->value);
        if (*slot)
            REFUSE(line, "this function has costs already");

        struct saved_costs *saved = *slot = read_block(line, file->lines + file->count);
        i = (size_t)(saved->last_line - file->lines);
    }
    return costs;
}
