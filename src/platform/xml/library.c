/*
 * libxml2 may bring zlib, ICU and libstdc++. After dlopen() they would be there already, and so be
 * shared, when ranks load them. In a namespace of their own they have nothing to do with the
 * program's copies, or with our stand-ins for the C library.
 */
#include "platform/xml/library.h"

#include "base/message.h"

#include <dlfcn.h>

static void *require(void *found)
{
    if (!found)
        die("cannot load libxml2, which reads platforms: %s", dlerror());
    return found;
}

#define IMPORT(name) library.name = (__typeof__(library.name))require(dlsym(handle, "xml" #name));

const struct xml_library *xml_library(void)
{
    static struct xml_library library;
    static void *handle;

    if (!handle) {
        handle = require(dlmopen(LM_ID_NEWLM, XML_SONAME, RTLD_LAZY));
        XML_FUNCTIONS(IMPORT)
        library.InitParser();
    }
    return &library;
}
