#include "commands/orrery/common/input.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    LARGEST_INPUT = 64 << 20
};

char *input_read(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = allocate(LARGEST_INPUT + 1, 1);
    size_t length = file ? fread(text, 1, LARGEST_INPUT + 1, file) : 0;

    if (!file || ferror(file))
        die("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (length > LARGEST_INPUT)
        die("%s is larger than %d MiB", path, LARGEST_INPUT >> 20);
    if (memchr(text, '\0', length))
        die("%s is not text in ASCII or UTF-8: save it as UTF-8", path);
    text[length] = '\0';

    const char *start = text_without_mark(text);
    memmove(text, start, strlen(start) + 1);
    return reallocate(text, length + 1, 1);
}

json_t *input_parse_json(const char *text, const char *path, const char *format, int version)
{
    json_error_t error;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &error);

    if (!document)
        die_at(path, error.line, "%s", error.text);
    const char *found = json_string_value(json_object_get(document, "format"));
    if (!found || strcmp(found, format) != 0)
        die("%s is not in the format \"%s\"", path, format);
    if (json_number_value(json_object_get(document, "version")) != version)
        die("%s is not in version %d of its format, which this " PACKAGE_NAME " reads", path,
            version);
    return document;
}
