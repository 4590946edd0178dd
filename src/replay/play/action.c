#include "replay/play/action.h"

#include "mpi/datatype/buffer.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

static const MPI_Count MOST_BYTES = (MPI_Count)1 << 36;

static char *next_word(char **text)
{
    char *word = *text + strspn(*text, BLANKS);

    *text = word + strcspn(word, BLANKS);
    if (**text)
        *(*text)++ = 0;
    return word;
}

static void parse_option(struct action *action, char *word)
{
    char *value = strchr(word, '=');
    char *end = NULL;

    for (int i = 0; value && i < TRACE_OPTIONS; i++) {
        const char *name = trace_option_names[i];
        if (strlen(name) != (size_t)(value - word) || strncasecmp(word, name, strlen(name)) != 0)
            continue;
        action->has_option[i] = true;
        action->options[i] = strtoll(value + 1, &end, 10);
        if (isdigit((unsigned char)value[1]) && !*end)
            return;
    }
    source_refuse(action->rank, "'%.60s' is not an option that this version knows", word);
}

void action_parse(struct action *action, int rank, char *line)
{
    char *name = next_word(&line);
    char *options = strchr(line, '=');

    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    *action = (struct action){.rank = rank, .name = name, .rest = line};
    if (!options || strcmp(name, "location") == 0)
        return;
    while (options > line && !isblank((unsigned char)options[-1]))
        options--;
    for (char *rest = options; *rest;)
        parse_option(action, next_word(&rest));
    *options = 0;
}

bool action_has_field(const struct action *action)
{
    return action->rest[strspn(action->rest, BLANKS)] != 0;
}

/* Traces that were written by hand have counts such as 5e4. */
static double read_number(struct action *action, const char *what, double least, double most)
{
    if (!action_has_field(action))
        source_refuse(action->rank, "'%s' lacks %s", action->name, what);

    char *word = next_word(&action->rest);
    char *end = NULL;
    double number = strtod(word, &end);
    if (*end || !isfinite(number))
        source_refuse(action->rank, "'%s' needs a number for %s, not '%.60s'", action->name, what,
                      word);
    if (number < least || number > most)
        source_refuse(action->rank, "in '%s', %s must be from %.15g to %.15g, not %.60s",
                      action->name, what, least, most, word);
    return number;
}

double action_amount(struct action *action, const char *what)
{
    const double most = 1e100;

    return read_number(action, what, 0, most);
}

long long action_integer(struct action *action, const char *what, long long least, long long most)
{
    double number = read_number(action, what, (double)least, (double)most);

    if (number != trunc(number))
        source_refuse(action->rank, "'%s' needs a whole number for %s, not %.15g", action->name,
                      what, number);
    return (long long)number;
}

/* One that was scaled by a script may have a fraction. */
MPI_Count action_count(struct action *action)
{
    return (MPI_Count)read_number(action, "a count", 0, (double)MOST_BYTES);
}

void action_name(struct action *action, char *name, size_t size)
{
    const char *word = next_word(&action->rest);

    if (!*word)
        source_refuse(action->rank, "'%s' lacks a name", action->name);
    for (const char *last = name + size - 1; *word; word++) {
        bool is_coded =
            *word == '%' && isxdigit((unsigned char)word[1]) && isxdigit((unsigned char)word[2]);

        if (name == last)
            source_refuse(action->rank, "the name in '%s' is too long", action->name);
        *name++ = (char)(is_coded ? strtol((char[]){word[1], word[2], 0}, NULL, 16) : *word);
        word += is_coded ? 2 : 0;
    }
    *name = 0;
}

struct datatype *action_type(struct action *action, struct datatype *usual)
{
    if (!action_has_field(action))
        return usual;

    long long number = action_integer(action, "a type", -1, INT_MAX);
    if (number < 0)
        source_refuse(action->rank, "SimGrid wrote no size for this derived type. Record the "
                                    "program again, with Orrery's -trace-ti");
    if (trace_type_of(number) == MPI_DATATYPE_NULL)
        source_refuse(action->rank, "no type has the number %lld", number);
    return datatype_of(trace_type_of(number));
}

void action_finish(const struct action *action)
{
    if (action_has_field(action))
        source_refuse(action->rank, "'%s' has too many fields: '%.60s'", action->name,
                      action->rest);
}

struct buffer action_buffer(const struct action *action, MPI_Count count, struct datatype *type)
{
    if (type->extent > 0 && count > MOST_BYTES / type->extent)
        source_refuse(action->rank, "a buffer of over %lld bytes cannot be replayed",
                      (long long)MOST_BYTES);
    return (struct buffer){buffer_folded_room((size_t)(count * type->extent) + 1), count, type};
}
