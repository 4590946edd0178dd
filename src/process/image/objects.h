/* The ELF objects of a program, and which of them each process has to itself. */
#ifndef ORRERY_PROCESS_IMAGE_OBJECTS_H
#define ORRERY_PROCESS_IMAGE_OBJECTS_H

#include "process/image/object.h"

struct object_list {
    struct object **items;
    size_t count, capacity;
};

struct objects {
    struct object_list all; /* in the loader's order, so the program is first */
    /* Those that came with the program, each after those that it needs. It is last. */
    struct object_list private;
    const struct object *ours, *our_fortran, *our_translator;
    /* It counts only where no object needs one: Python tries names before it loads its module. */
    enum mpi_abi opened_abi;
    bool has_allocator;
    bool has_mirrors; /* the program's copies of shared libraries' variables are private too */
};

/* Notes what the loader has loaded, before any constructor of it has run. */
void objects_survey(struct objects *objects);

/* The same in steps, for a guest. It lists those that it shares with the first program too. */
struct object *objects_add(struct objects *objects, const struct dl_phdr_info *elf);
void objects_add_shared(struct objects *objects, struct object *object);
void objects_classify(struct objects *objects);

bool objects_hold(const struct objects *objects, const struct object *object);

/* The one whose definition the loader binds to, or NULL. */
const struct object *objects_first_to_define(const struct objects *objects, const char *name);

/* Notes an object that dlopen() has added for good. NULL if it is one that all processes share. */
struct object *objects_add_private(struct objects *objects, const struct dl_phdr_info *elf);

static inline const struct object *objects_program(const struct objects *objects)
{
    return objects->all.items[0];
}

/* Whether the library that defines this variable is a private one. */
bool objects_keep_variable_private(const struct objects *objects, const char *name);

/* The job's variables, for as long as the C library has none. */
extern char **objects_first_environment;

/* Whether it is one of the libraries that serve the whole job. */
bool object_is_shared(const struct object *object);

bool object_is_sanitizer(const struct object *object);

/* Whether it replaces malloc(), as sanitizers do. */
bool object_is_allocator(const struct object *object);
bool object_is_openmp(const struct object *object); /* a runtime */
bool object_is_linear_algebra(const struct object *object);

#endif
