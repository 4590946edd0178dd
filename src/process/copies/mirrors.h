/*
 * The C library's variables that programs use directly: stdin, environ, optind and their like.
 * A worker cannot use the library's, which are the resident process's. So each process has its own
 * among its globals, and they are handed to the library with every call that may read them.
 */
#ifndef ORRERY_PROCESS_COPIES_MIRRORS_H
#define ORRERY_PROCESS_COPIES_MIRRORS_H

#include "process/image/image.h"

/* Whether that variable of the first program is one of them. */
bool mirrors_cover(uintptr_t address);

/* Gives the C library back those that the linker has moved into the program. */
void mirrors_start(void);

/* Gives the lane its own, before its objects are bound and its data is noted. */
void mirrors_add(struct image_lane *lane);

/* The lane's, for the address of the library's or of the first lane's. Else 0. */
uintptr_t mirrors_own(const struct image_lane *lane, uintptr_t address);

/* For the resident process: from its own to the library's. */
void mirrors_send(void);

/* The other way, once the library's has changed. NULL stands for all. */
void mirrors_fetch(const void *variable);

#endif
