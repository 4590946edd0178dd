/* libxml2, loaded when a file is first parsed, and out of the program's sight. */
#ifndef ORRERY_PLATFORM_XML_LIBRARY_H
#define ORRERY_PLATFORM_XML_LIBRARY_H

#include <libxml/parser.h>
#include <libxml/parserInternals.h>

// clang-format off
#define XML_FUNCTIONS(X) \
    X(CreateMemoryParserCtxt) \
    X(CtxtUseOptions) \
    X(FreeDoc) \
    X(FreeParserCtxt) \
    X(GetDocEntity) \
    X(InitParser) \
    X(ParseDocument) \
    X(SetStructuredErrorFunc)
// clang-format on

#define XML_DECLARE(name) __typeof__(xml##name) *name; // NOLINT(bugprone-macro-parentheses)

struct xml_library {
    XML_FUNCTIONS(XML_DECLARE)
};

/* Stops the job if it is missing. */
const struct xml_library *xml_library(void);

#endif
