#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_COMPARED = 80
};

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);

    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_first_after(char *const *texts, const char *prefix)
{
    for (; *texts; texts++)
        if (text_after(*texts, prefix))
            return text_after(*texts, prefix);
    return NULL;
}

char *text_trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

int text_position(const char *words, const char *word)
{
    size_t wanted = strlen(word);

    for (int position = 0; *words; position++) {
        size_t length = strcspn(words, " ");
        if (length == wanted && strncasecmp(words, word, length) == 0)
            return position;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to letter case. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t row[LONGEST_COMPARED + 1];
    size_t length = strnlen(to, LONGEST_COMPARED);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST_COMPARED && from[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t differs = tolower((unsigned char)from[i]) != tolower((unsigned char)to[j]);
            size_t best = least(diagonal + differs, least(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t distance = edit_distance(suggestion->word, candidate);
    const char *last_part = strrchr(candidate, '/');

    /* Leaving out the "smpi/" of a key is one slip, not five. */
    if (last_part)
        distance = least(distance, edit_distance(suggestion->word, last_part + 1) + 1);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

char *text_without_mark(char *text)
{
    const char *rest = text_after(text, "\xEF\xBB\xBF");

    return rest ? (char *)rest : text;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);

    return length >= strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}
