#include "process/copies/announcement.h"

#include "base/memory.h"

#include <stdlib.h>

#if __GLIBC_PREREQ(2, 35)
/* To a debugger the copies are one more of the loader's namespaces. */
static struct r_debug_extended *open_namespace(void)
{
    static struct r_debug_extended own;
    struct r_debug_extended *last = (struct r_debug_extended *)&_r_debug;

    /* The header declares only the first version's part. */
    __asm__("" : "+r"(last));
    last->base.r_version = 2;
    own.base = last->base;
    own.base.r_map = NULL;
    while (last->r_next)
        last = last->r_next;
    return last->r_next = &own;
}

void announce_copy(const struct object *copy)
{
    static struct link_map *last;
    static char *program;
    struct link_map *entry = allocate_zeroed(1, sizeof *entry);

    if (!program)
        program = realpath("/proc/self/exe", NULL);
    *entry = (struct link_map){.l_addr = copy->elf.dlpi_addr,
                               .l_name = *copy->name ? (char *)copy->elf.dlpi_name : program,
                               .l_ld = (ElfW(Dyn) *)copy->dynamic,
                               .l_prev = last};
    if (last)
        last->l_next = entry;
    else
        open_namespace()->base.r_map = entry;
    last = entry;
}
#else
/* Debuggers know of only one list there, which is the loader's own. */
void announce_copy(const struct object *copy)
{
    (void)copy;
}
#endif
