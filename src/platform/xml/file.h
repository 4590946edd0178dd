/*
 * Loading libxml2 takes half as long as all the rest of a small job. So the shipped platforms are
 * parsed when Orrery is built, and a file with the very same bytes gets a copy of that tree.
 */
#ifndef ORRERY_PLATFORM_XML_FILE_H
#define ORRERY_PLATFORM_XML_FILE_H

#include "platform/xml/xml.h"

#include <stddef.h>

struct parsed_file {
    const char *bytes;
    const struct element *root; /* with no texts, files or parents */
};

/* Written by write_parsed_files.c. The last has no bytes. */
extern const struct parsed_file parsed_files[];

/* Free it. */
char *xml_file_bytes(const char *path, size_t *length);

/* Of the element's name and attributes, with the empty string that ends them. */
size_t xml_names_size(const struct element *element);

#endif
