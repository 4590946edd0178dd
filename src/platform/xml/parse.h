/* From the bytes of an XML file to its tree. */
#ifndef ORRERY_PLATFORM_XML_PARSE_H
#define ORRERY_PLATFORM_XML_PARSE_H

#include "platform/xml/xml.h"

#include <stddef.h>

enum {
    LARGEST_XML_MIB = 128
};

/* It may change the bytes. */
struct element *xml_parse(const char *path, char *bytes, size_t length);

#endif
