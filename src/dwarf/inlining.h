/* Which functions were inlined at an instruction. */
#ifndef ORRERY_DWARF_INLINING_H
#define ORRERY_DWARF_INLINING_H

#include "dwarf/elfutils.h"

enum {
    DEEPEST_INLINING = 64
};

struct inlining {
    size_t count;
    Dwarf_Die copies[DEEPEST_INLINING]; /* outermost first */
};

/* The address is the unit's own. Its module must stay open. */
void inlining_find(struct inlining *inlining, Dwarf_Die *unit, Dwarf_Addr address);

#endif
