#include "commands/orrery/common/document.h"

#include "commands/orrery/common/markup.h"
#include "commands/orrery/common/output.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

json_t *json_of_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_of_text(const char *text)
{
    json_t *string = json_string(text);

    if (!string) {
        char *clean = markup_clean(text, SIZE_MAX);
        string = json_string(clean);
        free(clean);
    }
    return string;
}

json_t *json_of_command(const struct command *command)
{
    json_t *words = json_array();

    for (size_t i = 0; i < command->count; i++)
        json_array_append_new(words, json_of_text(command->words[i]));
    return words;
}

json_t *document_start(const char *format, int version)
{
    return json_pack("{ss si ss}", "format", format, "version", version, "orrery", PACKAGE_VERSION);
}

void document_save(json_t *document, const char *path)
{
    struct held_output output;
    FILE *file = held_output_open(&output, path);

    json_dumpf(document, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', file);
    held_output_close(&output);
    json_decref(document);
}
