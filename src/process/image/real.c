#include "process/image/real.h"

#include "base/message.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>

void *real_function(const char *name)
{
    int own_errno = errno;
    void *function = NULL;

#if defined(__x86_64__)
    /* Before glibc 2.36, dlsym() gives the oldest version of these, which has another layout. */
    if (text_position("pthread_cond_broadcast pthread_cond_signal pthread_cond_wait", name) >= 0)
        function = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
#endif
    if (!function)
        function = dlsym(RTLD_NEXT, name);
    if (!function)
        die("cannot find %s after our library. Link the program with smpicc", name);
    errno = own_errno;
    return function;
}
