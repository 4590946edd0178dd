#include "commands/orrery/calibrate/source.h"

#include "base/message.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

static const double LARGEST_MESSAGE = 1e12;

char *source_next_line(struct source *source)
{
    while (source->rest) {
        char *line = source->rest;
        char *end = strpbrk(line, "\r\n");
        source->line++;
        source->rest = end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
        if (end)
            *end = '\0';
        line = text_trim(line);
        if (*line)
            return line;
    }
    return NULL;
}

double source_number(const struct source *source, const char *word, const char *what, double least,
                     double most)
{
    double value;

    if (!word || !*word)
        die_at(source->path, source->line, "%s is missing", what);
    if (!units_parse(word, QUANTITY_PLAIN, &value))
        die_at(source->path, source->line, "%s is '%.40s', which is not a plain number", what,
               word);
    if (value < least || value > most)
        die_at(source->path, source->line, "%s is %.40s, which is not from %g to %g", what, word,
               least, most);
    return value;
}

double source_bytes(const struct source *source, const char *word)
{
    double bytes = source_number(source, word, "the size", 0, LARGEST_MESSAGE);

    if (bytes != floor(bytes))
        die_at(source->path, source->line, "the size is %.40s, which is not a whole number", word);
    return bytes;
}
