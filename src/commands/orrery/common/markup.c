#include "commands/orrery/common/markup.h"

#include "base/memory.h"
#include "base/message.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    REPLACEMENT = 0xFFFD,
    ELLIPSIS = 0x2026,
    LAST_CHARACTER = 0x10FFFF,
    LONGEST_CHARACTER = 4
};

static size_t decode(const char *text, wchar_t *characters)
{
    size_t count = 0;

    while (*text) {
        mbstate_t state = {0};
        wchar_t next;
        size_t used = mbrtowc(&next, text, LONGEST_CHARACTER, &state);
        if (used > LONGEST_CHARACTER) {
            next = REPLACEMENT;
            used = 1;
        }
        if (next < ' ' || next == 0xFFFE || next == 0xFFFF || next > LAST_CHARACTER)
            next = REPLACEMENT;
        characters[count++] = next;
        text += used;
    }
    return count;
}

char *markup_clean(const char *text, size_t most_characters)
{
    static locale_t utf8;

    if (!utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)))
        die("the C library lacks its C.UTF-8 locale");
    locale_t previous = uselocale(utf8);
    wchar_t *characters = allocate(strlen(text) + 1, sizeof *characters);
    size_t count = decode(text, characters);

    if (count > most_characters) {
        size_t head = most_characters / 2;
        size_t tail = most_characters - head - 1;
        characters[head] = ELLIPSIS;
        wmemmove(&characters[head + 1], &characters[count - tail], tail);
        count = most_characters;
    }
    characters[count] = L'\0';
    char *clean = allocate(count + 1, LONGEST_CHARACTER);
    wcstombs(clean, characters, (count + 1) * LONGEST_CHARACTER);
    uselocale(previous);
    free(characters);
    return clean;
}

void markup_write(FILE *file, const char *text, size_t most_characters)
{
    char *clean = markup_clean(text, most_characters);

    for (const char *next = clean; *next; next++) {
        if (strchr("<>&\"'", *next))
            fprintf(file, "&#%d;", *next);
        else
            fputc(*next, file);
    }
    free(clean);
}
