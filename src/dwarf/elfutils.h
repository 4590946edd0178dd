/* libdw, which is slow to load, and so is opened only when it is first needed. */
#ifndef ORRERY_DWARF_ELFUTILS_H
#define ORRERY_DWARF_ELFUTILS_H

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdbool.h>

#define ELFUTILS_FUNCTIONS(X)                                                                      \
    X(dwarf_aggregate_size)                                                                        \
    X(dwarf_attr)                                                                                  \
    X(dwarf_attr_integrate)                                                                        \
    X(dwarf_child)                                                                                 \
    X(dwarf_diename)                                                                               \
    X(dwarf_filesrc)                                                                               \
    X(dwarf_formref_die)                                                                           \
    X(dwarf_formstring)                                                                            \
    X(dwarf_formudata)                                                                             \
    X(dwarf_getfuncs)                                                                              \
    X(dwarf_getlocation_addr)                                                                      \
    X(dwarf_getsrc_die)                                                                            \
    X(dwarf_getsrcfiles)                                                                           \
    X(dwarf_getsrclines)                                                                           \
    X(dwarf_haspc)                                                                                 \
    X(dwarf_lineno)                                                                                \
    X(dwarf_linesrc)                                                                               \
    X(dwarf_onesrcline)                                                                            \
    X(dwarf_peel_type)                                                                             \
    X(dwarf_siblingof)                                                                             \
    X(dwarf_tag)                                                                                   \
    X(dwfl_begin)                                                                                  \
    X(dwfl_end)                                                                                    \
    X(dwfl_module_addrinfo)                                                                        \
    X(dwfl_module_build_id)                                                                        \
    X(dwfl_module_getsym_info)                                                                     \
    X(dwfl_module_getsymtab)                                                                       \
    X(dwfl_module_nextcu)                                                                          \
    X(dwfl_report_elf)                                                                             \
    X(dwfl_report_end)

#define AS_MEMBER(name) __typeof__(name) *(name);

extern struct elfutils {
    ELFUTILS_FUNCTIONS(AS_MEMBER)
} elfutils;

/* These look through the declarations that an entry completes. NULL, or 0, if there is none. */
const char *entry_text(Dwarf_Die *entry, unsigned attribute);
Dwarf_Word entry_number(Dwarf_Die *entry, unsigned attribute);

/* The name that the linker knows it by, or else its name in the source. */
const char *entry_symbol(Dwarf_Die *entry);

/* Without typedefs and qualifiers. NULL for void. */
Dwarf_Die *entry_type(Dwarf_Die *entry, Dwarf_Die *type);

bool unit_is_fortran(Dwarf_Die *unit);

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (int more = elfutils.dwarf_child(parent, &(child)) == 0; more;                             \
         more = elfutils.dwarf_siblingof(&(child), &(child)) == 0)

/* Warns once, and returns false, if it cannot. */
bool elfutils_load(void);

/* For work that calls libdw, and may be on a rank's stack: a table of lines takes 150 KiB of it. */
void elfutils_call_with_room(void (*work)(void *argument), void *argument);

#endif
