#include "platform/xml.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <expat.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE_MIB = 128,
    DEEPEST_NESTING = 64,
    BLOCK = 64 << 10
};

struct reader {
    XML_Parser parser;
    const char *path;
    struct element *root, *open;
    struct element **tail; /* where the next element is attached */
    int depth;
    size_t text_length, text_capacity; /* of the open element, if it has no child */
};

static long current_line(const struct reader *reader)
{
    return (long)XML_GetCurrentLineNumber(reader->parser);
}

static void open_element(void *data, const char *name, const char **attributes)
{
    struct reader *reader = data;
    size_t size = strlen(name) + 2;

    if (++reader->depth > DEEPEST_NESTING)
        die_at(reader->path, current_line(reader),
               "elements are nested deeper than the limit of %d", DEEPEST_NESTING);
    for (const char **text = attributes; *text; text++)
        size += strlen(*text) + 1;

    struct element *element = allocate_zeroed(1, sizeof *element + size);
    element->file = reader->path;
    element->line = current_line(reader);
    element->parent = reader->open;
    char *end = stpcpy(element->name, name);
    for (const char **text = attributes; *text; text++)
        end = stpcpy(end + 1, *text);

    *reader->tail = element;
    reader->tail = &element->first_child;
    reader->open = element;
    reader->text_length = reader->text_capacity = 0;
}

static void close_element(void *data, const char *name)
{
    struct reader *reader = data;

    (void)name;
    reader->depth--;
    reader->tail = &reader->open->next;
    reader->open = reader->open->parent;
}

static void add_text(void *data, const char *text, int length)
{
    struct reader *reader = data;
    struct element *element = reader->open;

    if (element->first_child)
        return;
    for (int i = 0; i < length; i++) {
        if (!element->text && strchr(BLANKS, text[i]))
            continue;
        if (!element->text)
            element->text_line = current_line(reader);
        element->text =
            make_room(element->text, reader->text_length + 1, &reader->text_capacity, 1);
        element->text[reader->text_length++] = text[i];
        element->text[reader->text_length] = '\0';
    }
}

/* Left alone, expat would skip the entity, and a part of the platform with it. */
static int refuse_external_entity(XML_Parser parser, const char *context, const char *base,
                                  const char *location, const char *public_id)
{
    const struct reader *reader = XML_GetUserData(parser);

    (void)context, (void)base, (void)public_id;
    die_at(reader->path, current_line(reader),
           "external entities are never loaded, and this one is '%.200s'", location);
}

static void check_size(const char *path, long line, off_t bytes)
{
    if (bytes > (off_t)LARGEST_FILE_MIB << 20)
        die_at(path, line, "the file is larger than the limit of %d MiB", LARGEST_FILE_MIB);
}

static void feed(struct reader *reader, int file)
{
    char *block = allocate(BLOCK, 1);
    off_t total = 0;
    ssize_t length = 0;

    do {
        length = read(file, block, BLOCK);
        if (length < 0)
            die("cannot read the platform %s: %s", reader->path, strerror(errno));
        total += length;
        check_size(reader->path, current_line(reader), total);
        if (total == 0)
            die_at(reader->path, 1, "the file is empty");
        if (total == length && length >= 4 && memcmp(block, "\177ELF", 4) == 0)
            die_at(reader->path, 1, "a compiled platform is not supported: give an XML file");
        if (XML_Parse(reader->parser, block, (int)length, length == 0) != XML_STATUS_OK)
            die_at(reader->path, current_line(reader), "bad XML: %s",
                   XML_ErrorString(XML_GetErrorCode(reader->parser)));
    } while (length > 0);
    free(block);
}

struct element *xml_read(const char *path)
{
    struct reader reader = {.parser = XML_ParserCreate(NULL), .path = path, .tail = &reader.root};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0 || !reader.parser || fstat(file, &status) != 0)
        die("cannot read the platform %s: %s", path, strerror(errno));
    check_size(path, 1, status.st_size);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetExternalEntityRefHandler(reader.parser, refuse_external_entity);
    feed(&reader, file);
    XML_ParserFree(reader.parser);
    close(file);
    return reader.root;
}

void xml_destroy(struct element *root)
{
    while (root) {
        struct element *next = root->next;
        xml_destroy(root->first_child);
        free(root->text);
        free(root);
        root = next;
    }
}

bool xml_is(const struct element *element, const char *name)
{
    return strcasecmp(element->name, name) == 0;
}

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *find_attribute(const struct element *element, const char *attribute)
{
    for (const char *name = next_text(element->name); *name; name = next_text(next_text(name)))
        if (strcasecmp(name, attribute) == 0)
            return next_text(name);
    return NULL;
}

void xml_check_attributes(const struct element *element, const char *known)
{
    for (const char *name = next_text(element->name); *name; name = next_text(next_text(name)))
        if (text_position(known, name) < 0)
            XML_REFUSE(element, "<%s> has no attribute '%.200s'; it takes: %s", element->name, name,
                       known);
}

bool xml_has(const struct element *element, const char *attribute)
{
    const char *text = find_attribute(element, attribute);

    return text && *text;
}

const char *xml_given_text(const struct element *element, const char *attribute)
{
    const char *text = find_attribute(element, attribute);

    if (!text)
        XML_REFUSE(element, "<%s> needs the attribute '%s'", element->name, attribute);
    return text;
}

const char *xml_text(const struct element *element, const char *attribute, const char *fallback)
{
    if (fallback && !xml_has(element, attribute))
        return fallback;
    const char *text = xml_given_text(element, attribute);
    if (!*text)
        XML_REFUSE(element, "the attribute '%s' of <%s> is empty", attribute, element->name);
    return text;
}

double xml_quantity(const struct element *element, const char *attribute, enum quantity quantity,
                    const char *fallback)
{
    const char *text = xml_text(element, attribute, fallback);
    double value = 0;

    if (!units_parse(text, quantity, &value))
        XML_REFUSE(element, "%s=\"%.200s\" is not %s", attribute, text, units_describe(quantity));
    if (value < 0)
        XML_REFUSE(element, "%s=\"%.200s\" cannot be negative", attribute, text);
    return value;
}

double xml_positive(const struct element *element, const char *attribute, enum quantity quantity)
{
    double value = xml_quantity(element, attribute, quantity, NULL);

    if (value == 0)
        XML_REFUSE(element, "%s must be more than 0", attribute);
    return value;
}

uint32_t xml_count(const struct element *element, const char *attribute, uint32_t least,
                   uint32_t most)
{
    uint32_t count = least;
    const char *text = xml_text(element, attribute, "");

    if (*text && (!units_parse_count(text, most, &count) || count < least))
        XML_REFUSE(element, "%s=\"%.200s\" is not a whole number from %u to %u", attribute, text,
                   least, most);
    return count;
}

int xml_choice(const struct element *element, const char *attribute, const char *choices,
               const char *fallback)
{
    const char *text = xml_text(element, attribute, fallback);
    int position = text_position(choices, text);

    if (position < 0)
        XML_REFUSE(element, "%s=\"%.200s\" is not supported; Orrery supports: %s", attribute, text,
                   choices);
    return position;
}
