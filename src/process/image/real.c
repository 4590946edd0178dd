#include "process/image/real.h"

#include "base/message.h"

#include <dlfcn.h>
#include <errno.h>

void *real_function(const char *name)
{
    int own_errno = errno;
    void *function = dlsym(RTLD_NEXT, name);

    if (!function)
        die("cannot find %s after our library. Link the program with smpicc", name);
    errno = own_errno;
    return function;
}
