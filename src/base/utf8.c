#include "base/utf8.h"

#include <string.h>

void utf8_clean(const struct utf8_rules *rules, char *clean, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        int32_t character = 0;
        ptrdiff_t length = rules->iterate((const uint8_t *)text, end - text, &character);
        bool is_kept = length > 0 && rules->allows(character);
        size_t written = is_kept ? (size_t)length : strlen(rules->replacement);

        memmove(clean, is_kept ? text : rules->replacement, written);
        clean += written;
        text += length > 0 ? length : 1;
    }
    *clean = '\0';
}
