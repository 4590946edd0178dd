/* Makes users' text fit for a format that must be valid UTF-8. */
#ifndef ORRERY_BASE_UTF8_H
#define ORRERY_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>
#include <utf8proc.h>

struct utf8_rules {
    /* A command links utf8proc, and the simulation's library opens it privately. */
    __typeof__(utf8proc_iterate) *iterate;
    bool (*allows)(int32_t character);
    const char *replacement; /* for any other character, and for each byte that is part of none */
};

/*
 * Copies `text` to `clean`, which has room for a replacement of each byte. They may be one place,
 * if the replacement is a single byte.
 */
void utf8_clean(const struct utf8_rules *rules, char *clean, const char *text);

#endif
