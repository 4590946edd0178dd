/* One ELF object, as the loader has laid it out in memory. */
#ifndef ORRERY_PROCESS_IMAGE_OBJECT_H
#define ORRERY_PROCESS_IMAGE_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    uintptr_t start, end;
};

static inline bool range_holds(struct range range, uintptr_t address)
{
    return range.start <= address && address < range.end;
}

struct object {
    struct dl_phdr_info elf;
    const char *name; /* without its folder; empty for the program */
    struct range extent;
    const ElfW(Dyn) * dynamic;
    bool is_private;

    void (*init)(int argc, char **argv, char **envp);
    void (*fini)(void);
    struct range preinit_array, init_array, fini_array;
};

typedef void variable_visitor(void *context, struct range variable, const char *name);

struct object object_describe(const struct dl_phdr_info *elf);

/* Whether the object's name starts with one of these, of which the last is NULL. */
bool object_is_among(const struct object *object, const char *const *prefixes);

bool object_needs(const struct object *user, const struct object *library);

/* Whether the object itself defines the symbol, for others to use. */
bool object_defines(const struct object *object, const char *name);

/* The slots through which the object calls other objects' functions. May be empty. */
struct range object_call_slots(const struct object *object);

/* Calls `visit` for each variable of a library that the linker moved into the program. */
void object_each_moved_variable(const struct object *program, variable_visitor *visit,
                                void *context);

#endif
