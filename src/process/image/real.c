/*
 * A first use may come in a signal's handler, or between a program's dlopen() and its dlerror(). So
 * this must not call dlsym(), which takes a lock, and frees the text of the latest error.
 */
#include "process/image/real.h"

#include "base/message.h"
#include "process/image/object.h"

#include <string.h>
#include <sys/auxv.h>

/* NULL if the object does not define it. */
static void *function_in(const struct link_map *loaded, const char *name)
{
    const struct object object = {.elf.dlpi_addr = loaded->l_addr,
                                  .extent = {loaded->l_addr, UINTPTR_MAX},
                                  .dynamic = loaded->l_ld};
    const ElfW(Sym) *symbol = object_symbol(&object, name);

    if (!symbol)
        return NULL;

    void *function = (void *)(loaded->l_addr + symbol->st_value);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long))function)(getauxval(AT_HWCAP));
    return function;
}

void *real_function(const char *name)
{
    bool is_past_ours = false;

    for (const struct link_map *loaded = _r_debug.r_map; loaded; loaded = loaded->l_next) {
        /* The C library comes first in a program that has opened us with dlopen(). */
        bool is_candidate = is_past_ours || strstr(loaded->l_name, "/libc.so");
        void *function = is_candidate ? function_in(loaded, name) : NULL;

        if (function)
            return function;
        is_past_ours |= loaded->l_ld == _DYNAMIC;
    }
    die("the C library has no function %s", name);
}
