/* The ELF objects of the program, and which of them each process has to itself. */
#ifndef ORRERY_PROCESS_IMAGE_OBJECTS_H
#define ORRERY_PROCESS_IMAGE_OBJECTS_H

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

/* Call it once, before any constructor of the program or of its libraries has run. */
void objects_survey(void);

/* Notes an object that dlopen() has added for good. NULL if it is one that all processes share. */
struct object *objects_add_private(const struct dl_phdr_info *elf);

/* The private objects that came with the program, each after those that it needs. It is last. */
size_t objects_private_count(void);
const struct object *objects_private(size_t index);

/* NULL for an address in none of them, as in a shared library that dlopen() added. */
const struct object *object_at(const void *address);
/* In a private object, or in a sanitizer, which passes the program's calls on as its own. */
bool objects_acts_for_rank(const void *code);

/* In a library that replaces malloc(), as sanitizers do. */
bool objects_is_in_allocator(const void *address);

bool objects_keep_private(const void *address);
bool objects_is_ours(const void *address);

/* Whether the executable itself defines the symbol, for libraries to use. */
bool objects_program_exports(const char *name);

/* Whether the object's name starts with one of these, of which the last is NULL. */
bool object_is_among(const struct object *object, const char *const *prefixes);

bool object_needs(const struct object *user, const struct object *library);

/* The slots through which the object calls other objects' functions. May be empty. */
struct range object_call_slots(const struct object *object);

/* Calls `visit` for each variable of a library that the linker moved into the program. */
void objects_each_moved_variable(void (*visit)(struct range variable, bool is_private));

/*
 * Runs constructors. The loader has already run some on the data of the first process, which
 * gets only the rest.
 */
void objects_initialise(bool is_first_process, int argc, char **argv);

void object_initialise(const struct object *object, int argc, char **argv);
void object_finalise(const struct object *object);

/* Run the destructors of the private objects, and of the others. */
void objects_finalise_private(void);
void objects_finalise_shared(void);

#endif
