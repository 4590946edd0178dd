/* Users' text inside XML, and inside the other formats that must be valid UTF-8. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_MARKUP_H
#define ORRERY_COMMANDS_ORRERY_COMMON_MARKUP_H

#include <stddef.h>
#include <stdio.h>

/*
 * A copy, to free, with U+FFFD for control characters and for bytes that are not UTF-8. Past
 * `most_characters`, its middle gives way to an ellipsis.
 */
char *markup_clean(const char *text, size_t most_characters);

/* Writes that copy, escaped for an element or a quoted attribute. */
void markup_write(FILE *file, const char *text, size_t most_characters);

#endif
