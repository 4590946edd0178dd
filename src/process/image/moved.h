/*
 * The linker moves a library's variables, such as stdout, into the executable that uses them. The
 * libraries that programs share must then use the copy of whichever program runs.
 */
#ifndef ORRERY_PROCESS_IMAGE_MOVED_H
#define ORRERY_PROCESS_IMAGE_MOVED_H

#include "process/image/objects.h"

struct moved_variables {
    struct moved_variable *items;
    size_t count, capacity;
};

/*
 * For a guest that has just been loaded, while the first program is in use. Gives its executable's
 * copies their first values, which the loader does only for the program that it starts.
 */
struct moved_variables moved_variables_find(const struct objects *guest,
                                            const struct objects *first);

/* Each carries the values along. */
void moved_variables_enter(const struct moved_variables *variables);
void moved_variables_leave(const struct moved_variables *variables);

/* Where the first program has a variable that a shared library defines. */
uintptr_t moved_variable_home(const struct objects *first, const struct object *library,
                              const ElfW(Sym) * symbol);

/* What the shared libraries use for that variable of the first program. */
extern uintptr_t (*moved_variable_in_use)(uintptr_t address);

#endif
