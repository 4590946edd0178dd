#include "platform/xml/xml.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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

    if (*text && (!units_parse_whole(text, most, &count) || count < least))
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
