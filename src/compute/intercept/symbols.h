/* The functions in the files of the job's programs and libraries. */
#ifndef ORRERY_COMPUTE_INTERCEPT_SYMBOLS_H
#define ORRERY_COMPUTE_INTERCEPT_SYMBOLS_H

#include "compute/intercept/names.h"
#include "dwarf/module.h"

struct symbol_files {
    struct module *items;
    size_t count, capacity;
};

struct function_symbol {
    const struct module *file;
    const char *name;
    struct range code;
};

/* Those that were loaded since the last call, but for our own and the C library's. */
struct symbol_files symbol_files_open_new(void);

/* The names that they gave end with them. */
void symbol_files_close(struct symbol_files *files);

/* Starts with `*position` at zero. False after the last. */
bool symbol_file_next(const struct module *file, int *position, struct function_symbol *symbol);

/* Whether the file was stripped, so that only the functions which it exports are known. */
bool symbol_file_is_stripped(const struct module *file);

/* A function into which one that matches so well was inlined, or NULL. Free it. */
char *symbol_file_find_inliner(const struct module *file, const struct wanted_name *wanted,
                               enum name_match least);

#endif
