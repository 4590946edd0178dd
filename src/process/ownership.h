/*
 * Whose each descriptor is. All processes have one table of them, and a child that inherited
 * another's would keep its pipes open and its files locked.
 */
#ifndef ORRERY_PROCESS_OWNERSHIP_H
#define ORRERY_PROCESS_OWNERSHIP_H

#include "process/process.h"

/* All of these are for the simulation's thread. */
void ownership_claim(int file, const struct process *owner);
void ownership_drop(int file);

/* Notes that `copy` was made from `file` by dup() or its like. */
void ownership_note_copy(int file, int copy);

/* The lowest descriptor above `after` that may share the description of `file`, or -1. */
int ownership_next_copy(int file, int after);

/* In a copy made by fork(). */
void ownership_close_others(const struct process *self);

/* Around posix_spawn(): the descriptors of the others are closed on exec meanwhile. */
void ownership_hide_others(const struct process *self);
void ownership_reveal(void);

#endif
