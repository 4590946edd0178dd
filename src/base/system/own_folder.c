#include "base/system/own_folder.h"

#include "base/memory.h"
#include "base/message.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>

char *path_from_own_folder(const char *relative)
{
    static const char landmark;
    Dl_info library;
    char *own = dladdr(&landmark, &library) ? realpath(library.dli_fname, NULL) : NULL;

    if (!own)
        die("cannot tell where Orrery is installed, to find %s", relative);
    char *path = format_text("%s/%s", dirname(own), relative);
    free(own);
    return path;
}
