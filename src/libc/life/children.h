/* Starting a rank's children and waiting for them. The first two are for between bursts. */
#ifndef ORRERY_LIBC_LIFE_CHILDREN_H
#define ORRERY_LIBC_LIFE_CHILDREN_H

#include "process/children/child_time.h"

#include <spawn.h>

/* A child of the rank that is about to start. The rank has taken its turn. */
struct child *children_prepare(struct process *self);

/* As posix_spawn(), or posix_spawnp(). Forgets the child if that fails. */
int children_spawn(struct child *child, __typeof__(posix_spawn) *really, const char *path,
                   const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                   char *const *arguments, char *const *environment);

/* From anywhere, before a call that uses the descriptor, which may be a pipe to a child. */
bool children_before_reading(int file); /* false if a signal interrupts the call */
void children_before_writing(int file);

#endif
