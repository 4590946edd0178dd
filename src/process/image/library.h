/* Loads a library without letting its symbols into the program's sight. */
#ifndef ORRERY_PROCESS_IMAGE_LIBRARY_H
#define ORRERY_PROCESS_IMAGE_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

struct import {
    const char *name;
    void *pointer; /* the address of the function pointer to set */
};

/* Warns and returns false if the library or one of the functions is missing. */
bool library_load(const char *soname, const struct import *imports, size_t count);

/* Whether the code is in one of those that were so loaded. */
bool library_holds(const void *code);

#endif
