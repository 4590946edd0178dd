/* libdw's dwarf_getscopes() walks through the whole unit each time, which takes a millisecond. */
#include "dwarf/inlining.h"

#include "base/memory.h"

struct search {
    Dwarf_Addr address;
    Dwarf_Die function;
};

static int look_at_function(Dwarf_Die *function, void *context)
{
    struct search *search = context;

    if (elfutils.dwarf_haspc(function, search->address) <= 0)
        return DWARF_CB_OK;
    search->function = *function;
    return DWARF_CB_ABORT;
}

static bool find_function(Dwarf_Die *function, Dwarf_Die *unit, Dwarf_Addr address)
{
    static struct {
        Dwarf_Die *items;
        size_t count, capacity;
    } found;
    struct search search = {.address = address};

    for (size_t i = 0; i < found.count && !search.function.cu; i++)
        if (found.items[i].cu == unit->cu)
            look_at_function(&found.items[i], &search);
    if (!search.function.cu && elfutils.dwarf_getfuncs(unit, look_at_function, &search, 0) > 0) {
        found.items = make_room(found.items, found.count, &found.capacity, sizeof *found.items);
        found.items[found.count++] = search.function;
    }
    *function = search.function;
    return search.function.cu != NULL;
}

/* Moves on to the block or inlined copy within it that has the address. */
static bool descend(Dwarf_Die *scope, Dwarf_Addr address)
{
    Dwarf_Die child;

    FOR_EACH_CHILD (child, scope) {
        if (elfutils.dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

void inlining_find(struct inlining *inlining, Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die scope;

    inlining->count = 0;
    if (!find_function(&scope, unit, address))
        return;
    while (inlining->count < DEEPEST_INLINING && descend(&scope, address))
        if (elfutils.dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            inlining->copies[inlining->count++] = scope;
}
