/* Results as versioned JSON. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_DOCUMENT_H
#define ORRERY_COMMANDS_ORRERY_COMMON_DOCUMENT_H

#include "commands/common/command.h"

#include <jansson.h>

/* These return new references. A number that is not finite becomes null. */
json_t *document_start(const char *format, int version);
json_t *json_of_number(double value);
json_t *json_of_text(const char *text);
json_t *json_of_command(const struct command *command);

/* Takes the reference. */
void document_save(json_t *document, const char *path);

#endif
