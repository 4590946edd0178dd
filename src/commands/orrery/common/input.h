/* Files that users hand to a subcommand. Whatever is wrong with one stops the command. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_INPUT_H
#define ORRERY_COMMANDS_ORRERY_COMMON_INPUT_H

#include <jansson.h>

/* The whole text, of at most 64 MiB, without a byte order mark. To free. */
char *input_read(const char *path);

/* The object in the text, whose "format" and "version" must be these. */
json_t *input_parse_json(const char *text, const char *path, const char *format, int version);

#endif
