/* An XML file as a tree of elements. Each call stops the job at a fault, with file and line. */
#ifndef ORRERY_PLATFORM_XML_XML_H
#define ORRERY_PLATFORM_XML_XML_H

#include "base/compiler.h"
#include "base/message.h"
#include "base/units.h"

struct element {
    const char *file;
    long line;
    struct element *parent, *first_child, *next;
    char *text; /* its own text, or NULL when that is blank */
    long text_line;
    char name[]; /* then the name and value of each attribute, then an empty string */
};

#define XML_EACH_CHILD(child, parent)                                                              \
    for (const struct element *(child) = (parent)->first_child; child; (child) = (child)->next)

#define XML_REFUSE(element, ...) die_at((element)->file, (element)->line, __VA_ARGS__)

#define XML_WARN(element, format, ...)                                                             \
    warn("%s:%ld: " format, (element)->file, (element)->line, __VA_ARGS__)

/* The tree refers to `path`. */
struct element *xml_read(const char *path);
void xml_destroy(struct element *root);

bool xml_is(const struct element *element, const char *name);

/* Refuses an attribute that is not among the space-separated `known`. */
void xml_check_attributes(const struct element *element, const char *known);

/* An empty attribute is as good as none. A NULL fallback makes the attribute required. */
bool xml_has(const struct element *element, const char *attribute);
const char *xml_text(const struct element *element, const char *attribute, const char *fallback);

/* Required, but it may be empty. */
const char *xml_given_text(const struct element *element, const char *attribute);

/* Not negative. */
double xml_quantity(const struct element *element, const char *attribute, enum quantity quantity,
                    const char *fallback);
double xml_positive(const struct element *element, const char *attribute, enum quantity quantity);

/* `least` when the attribute is absent. */
uint32_t xml_count(const struct element *element, const char *attribute, uint32_t least,
                   uint32_t most);

/* The value's position among the space-separated `choices`, in any letter case. */
int xml_choice(const struct element *element, const char *attribute, const char *choices,
               const char *fallback);

#endif
