#include "dwarf/elfutils.h"

#include "process/image/library.h"
#include "process/life.h"

#define AS_NAMED_IMPORT(name) {#name, &elfutils.name},

struct elfutils elfutils;

bool elfutils_load(void)
{
    static const struct import imports[] = {ELFUTILS_FUNCTIONS(AS_NAMED_IMPORT)};
    static bool has_tried, is_loaded;

    if (!has_tried)
        is_loaded = library_load("libdw.so.1", imports, LENGTH_OF(imports));
    has_tried = true;
    return is_loaded;
}

void elfutils_call_with_room(void (*work)(void *argument), void *argument)
{
    const struct process *self = process_running();

    if (self && process_is_on_own_stack(self))
        context_call_with_room(work, argument);
    else
        work(argument);
}

const char *entry_text(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;

    return elfutils.dwarf_formstring(elfutils.dwarf_attr_integrate(entry, attribute, &found));
}

Dwarf_Word entry_number(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number = 0;

    elfutils.dwarf_formudata(elfutils.dwarf_attr_integrate(entry, attribute, &found), &number);
    return number;
}

const char *entry_symbol(Dwarf_Die *entry)
{
    const char *symbol = entry_text(entry, DW_AT_linkage_name);

    return symbol ? symbol : entry_text(entry, DW_AT_name);
}

Dwarf_Die *entry_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute found;

    if (!elfutils.dwarf_formref_die(elfutils.dwarf_attr_integrate(entry, DW_AT_type, &found), type))
        return NULL;
    return elfutils.dwarf_peel_type(type, type) == 0 ? type : NULL;
}

bool unit_is_fortran(Dwarf_Die *unit)
{
    Dwarf_Word language = entry_number(unit, DW_AT_language);

    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}
