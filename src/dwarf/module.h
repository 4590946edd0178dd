/* The symbols and the debug information of a loaded object. */
#ifndef ORRERY_DWARF_MODULE_H
#define ORRERY_DWARF_MODULE_H

#include "dwarf/elfutils.h"
#include "process/image/object.h"

struct module {
    struct object object;
    char *path;
    Dwfl *session;
    Dwfl_Module *contents; /* NULL if the file cannot be read */
};

/* These two need only the `object`. The program's are all but our own and the C library's. */
bool module_is_programs(const struct module *module);
void module_open(struct module *module);

/* The texts that it gave end with it. */
void module_close(struct module *module);

/* One that stays open. NULL outside any object. */
const struct module *module_at(uintptr_t address);

/* NULL without debug information. The unit's addresses are less by `bias`. */
Dwarf_Die *module_unit_at(const struct module *module, uintptr_t address, Dwarf_Addr *bias);

/* Give NULL for the first. NULL after the last. */
Dwarf_Die *module_next_unit(const struct module *module, Dwarf_Die *unit, Dwarf_Addr *bias);

/* That of the function there, or NULL. Only for a module that stays open. */
const char *module_symbol_at(const struct module *module, uintptr_t address);

#endif
