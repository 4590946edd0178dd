#include "commands/orrery/common/markup.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define REPLACEMENT u8"\uFFFD"
#define ELLIPSIS u8"\u2026"

static bool is_allowed_in_xml(int32_t character)
{
    return character >= ' ' && character != 0xFFFE && character != 0xFFFF;
}

static const char *skip_characters(const char *clean, size_t count)
{
    for (int32_t character; count > 0; count--)
        clean += utf8proc_iterate((const uint8_t *)clean, -1, &character);
    return clean;
}

char *markup_clean(const char *text, size_t most_characters)
{
    static const struct utf8_rules rules = {utf8proc_iterate, is_allowed_in_xml, REPLACEMENT};
    char *clean = allocate(strlen(text) + 1, strlen(REPLACEMENT));
    size_t count = 0;

    utf8_clean(&rules, clean, text);
    for (const char *next = clean; *next; next = skip_characters(next, 1))
        count++;
    if (count <= most_characters)
        return clean;

    const char *middle = skip_characters(clean, most_characters / 2);
    const char *tail = skip_characters(middle, count - most_characters + 1);
    char *shorter = format_text("%.*s" ELLIPSIS "%s", (int)(middle - clean), clean, tail);
    free(clean);
    return shorter;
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
